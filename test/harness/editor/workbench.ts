import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { root } from '../sandbox';
import { until } from './until';

/** One try of an action that is repeated until it works. */
const TRY = { timeout: 5000 };

/** What a person sees and does. Each member waits for its target. Any `text` is part of the words, or a RegExp. */
export function workbenchOf(page, api) {
  const quickInput = page.locator('.quick-input-widget:visible');
  const box = quickInput.locator('.quick-input-box input');
  const picks = quickInput.locator('.quick-input-list .monaco-list-row');
  const rows = page.locator('.part.sidebar .monaco-list-row[role=treeitem]');
  const notifications = page.locator('.notification-list-item:visible');
  const dialog = page.locator('.monaco-dialog-box');
  const statusItem = page.locator('.statusbar-item[id^="session-distiller.session-distiller"]');
  const having = (locator, text) => locator.filter({ hasText: text }).first();
  const shown = (locator, what) => until(what, async () => (await locator.isVisible()) && locator);

  /** Only the finding is repeated: a second click could answer the next question. */
  async function pick(text) {
    await (await shown(having(picks, text), `the choice ${text}`)).locator('.label-name').first().click();
  }

  /** A click while a tree is redrawn reaches its command without the row, so the sidebar must first be at rest. */
  function sidebarAtRest() {
    return page.locator('.part.sidebar').evaluate(
      (sidebar, quiet) =>
        new Promise((resolve) => {
          const done = () => resolve(observer.disconnect());
          let timer = setTimeout(done, quiet);
          const observer = new MutationObserver(() => (clearTimeout(timer), (timer = setTimeout(done, quiet))));
          observer.observe(sidebar, { childList: true, subtree: true });
          setTimeout(done, 10 * quiet);
        }),
      1000,
    );
  }

  async function row(text) {
    return shown(having(rows, text), `the row ${text}`);
  }

  /** A toast hides itself after a while, but stays in the list of notifications. */
  async function withNotification(text, use) {
    const result = await until(`the notification ${text}`, async () => {
      const item = having(notifications, text);
      if (await item.isVisible()) return use(item);
      await api.execute('notifications.showList');
      if (await item.isVisible()) return use(item);
      await api.execute('notifications.hideList');
      return false;
    });
    await api.execute('notifications.hideList');
    return result;
  }

  async function listedNotifications() {
    await api.execute('notifications.showList');
    // A toast can linger beside its row in the list.
    const words = await page.locator('.notifications-center.visible .notification-list-item-message').allTextContents();
    await api.execute('notifications.hideList');
    return words;
  }

  return {
    quickInput,
    statusItem,
    pick,
    row,
    /** Runs a command by its title, such as `Distill: Save Session`. */
    async palette(title) {
      await until(`${title} in the palette`, async () => {
        await api.execute('workbench.action.closeQuickOpen');
        await api.execute('workbench.action.quickOpen', `>${title}`);
        await having(picks, title).waitFor(TRY);
        return true;
      });
      const exact = picks.filter({ has: page.locator('.label-name').getByText(title, { exact: true }) });
      await ((await exact.count()) > 0 ? exact.first() : having(picks, title)).click();
    },
    picks: () => picks.allInnerTexts(),
    /** Fills the input box or quick pick whose title, prompt or placeholder holds `prompt`, and presses Enter. */
    async answer(prompt, text) {
      await until(`the question ${prompt}`, async () => {
        const words = `${await quickInput.innerText(TRY)} ${await box.getAttribute('placeholder', TRY)}`;
        if (!(typeof prompt === 'string' ? words.includes(prompt) : prompt.test(words))) return false;
        if (text === undefined) return true;
        await box.fill(text, TRY);
        return (await box.inputValue(TRY)) === text;
      });
      await box.press('Enter');
    },
    /** Gives the words of the modal dialog that holds `text`, and presses `button`. */
    async dialog(text, button) {
      const found = await shown(having(dialog, text), `the dialog ${text}`);
      const words = await found.innerText();
      await found.getByRole('button', { name: button, exact: true }).click();
      return words;
    },
    /** Gives the words of the notification that holds `text`, and presses `button` if one is named. */
    notification: (text, button) =>
      withNotification(text, async (item) => {
        const words = await item.locator('.notification-list-item-message').textContent(TRY);
        if (button) await item.getByRole('button', { name: button, exact: true }).dispatchEvent('click', {}, TRY);
        return words;
      }),
    /** One that arrives while the empty list is open is listed twice at the next opening, so two readings must agree. */
    notifications() {
      let earlier;
      return until('the list of notifications to settle', async () => {
        const [before, words] = [earlier, await listedNotifications()];
        earlier = words;
        return isDeepStrictEqual(before, words) && words;
      });
    },
    clearNotifications: () => api.execute('notifications.clearAll'),
    status: (text) => until(`${text} in the status bar`, () => having(statusItem, text).innerText(TRY)),
    showView: (id) => api.execute(`${id}.focus`),
    rows: () => rows.allInnerTexts(),
    expand: (text) =>
      until(`the row ${text} to open`, async () => {
        const found = having(rows, text);
        if ((await found.getAttribute('aria-expanded', TRY)) === 'true') return true;
        await found.locator('.monaco-tl-twistie').click(TRY);
        return false;
      }),
    async clickRow(text) {
      const found = await row(text);
      await sidebarAtRest();
      await found.locator('.label-name').first().click();
    },
    /** Presses one of a row's inline buttons. */
    rowAction: (text, label) =>
      until(`${label} on the row ${text}`, async () => {
        await having(rows, text).hover(TRY);
        await sidebarAtRest();
        await having(rows, text).locator(`.action-label[aria-label^="${label}"]`).dispatchEvent('click', {}, TRY);
        return true;
      }),
    /** Chooses from a row's context menu. */
    async rowMenu(text, label) {
      const item = page.locator('.monaco-menu .action-item').filter({ hasText: label }).first();
      await until(`${label} in the menu of ${text}`, async () => {
        if (await page.locator('.monaco-menu').first().isVisible()) await page.keyboard.press('Escape');
        await sidebarAtRest();
        await having(rows, text).click({ ...TRY, button: 'right' });
        await item.hover(TRY);
        await item.and(page.locator('.focused')).waitFor(TRY);
        return true;
      });
      await page.keyboard.press('Enter');
    },
    terminalText: () => page.locator('.terminal-wrapper.active .xterm-rows').innerText(),
    /** A bare name goes to out/screenshots. */
    async screenshot(name) {
      const path = resolve(root, 'out/screenshots', name.endsWith('.png') ? name : `${name}.png`);
      mkdirSync(dirname(path), { recursive: true });
      await page.screenshot({ path });
      return path;
    },
  };
}
