import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listProducts } from '../src/catalogue.js';

test('the catalogue has two pages', () => {
  assert.equal(listProducts().pages, 2);
});

test('page 2 holds the last products', () => {
  assert.deepEqual(listProducts({ page: 2 }).items, ['funnel', 'grater']);
});
