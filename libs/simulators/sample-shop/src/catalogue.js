import { paginate } from './paginate.js';

const PRODUCTS = ['apron', 'bowl', 'colander', 'dish', 'egg timer', 'funnel', 'grater'];

export function listProducts({ page = 1, size = 5 } = {}) {
  return paginate(PRODUCTS, page, size);
}
