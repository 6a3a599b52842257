// PLACEHOLDER
export function activate(): void {}
