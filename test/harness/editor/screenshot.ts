import { join } from 'node:path';
import { writeSample } from '../sample';
import { root } from '../sandbox';
import { startEditor, until } from '.';

void main();

async function main() {
  const editor = await startEditor({
    prepare: ({ project, home }) => writeSample(project, home),
    settings: { 'workbench.colorTheme': 'Dark Modern', 'editor.minimap.enabled': false, 'editor.lineNumbers': 'off' },
    viewport: { width: 1280, height: 920 },
  });
  try {
    await editor.showView('distill.sessions');
    await editor.palette('Distill: Distill for Subagent');
    await editor.pick('Count a flat peak');
    await editor.answer('How much');
    await editor.page.mouse.move(700, 550);
    await editor.page
      .getByText(/tokens from/)
      .first()
      .waitFor();
    await editor.page.locator('.view-line .mtkb').first().waitFor();
    await editor.execute('notifications.showList');
    console.log(await editor.screenshot(join(root, 'media/screenshot.png')));

    await editor.configure('workbench.colorTheme', 'Light Modern');
    await until('the light theme', () => editor.page.locator('.monaco-workbench.vs').isVisible());
    await editor.execute('notifications.hideList');
    await editor.execute('workbench.action.closeSidebar');
    await editor.execute('distill.takeTour');
    await editor.page.getByText('Brief a subagent').first().waitFor();
    await editor.page
      .frameLocator('iframe.webview')
      .frameLocator('#active-frame')
      .getByText('The status bar')
      .waitFor();
    await editor.statusItem.hover();
    await editor.page
      .getByText(/tokens in use/)
      .first()
      .waitFor();
    console.log(await editor.screenshot('light'));
  } catch (error) {
    await editor.keepEvidence('screenshot');
    throw error;
  } finally {
    await editor.stop();
  }
}
