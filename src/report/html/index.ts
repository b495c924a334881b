export { checkPage } from './check';
export { diffPage } from './diff';
export { inventoryPage } from './inventory';
