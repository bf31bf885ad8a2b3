import { type Migration, migrateBuiltIn } from './migration.js';

export const model: Migration = (snapshot) => {
  migrateBuiltIn(BUILT_IN, snapshot);
};

export const job: Migration = () => {};

export const study: Migration = () => {};

const BUILT_IN: Record<string, Migration> = {};
