import type { Case, PeerCase } from '../case.js';
import { COMMAND_TABLE } from './commands.js';
import { DEFAULT_CASES } from './defaults.js';
import { EXPLANATION_CASES, EXPLANATION_PEER_CASES } from './explanations.js';
import { GIT_CASES } from './git.js';
import { LARGE_CASES } from './large.js';
import { MODEL_TABLES } from './models.js';
import { NEGSEL_CASES } from './negsel.js';
import { REPORT_TABLE, SIMULATION_TABLE } from './outputs.js';
import { OWN_MODEL_CASES } from './own-models.js';
import { PROTOCOL_TABLE } from './protocols.js';
import { READER_TABLE } from './readers.js';
import { RUN_CASES } from './runs.js';
import { SPARSE_CASES } from './sparse.js';
import { CATEGORY_CASES, STEP_TABLE } from './steps.js';
import { PYTHON_CASES, WEKA_CASES } from './table-peers.js';

export const PEER_CASES: PeerCase[] = [
  ...DEFAULT_CASES,
  ...EXPLANATION_PEER_CASES,
  ...NEGSEL_CASES,
  ...WEKA_CASES,
  ...PYTHON_CASES,
];

export const SCALING_TABLES = [
  ...MODEL_TABLES,
  READER_TABLE,
  PROTOCOL_TABLE,
  STEP_TABLE,
  SIMULATION_TABLE,
  REPORT_TABLE,
  COMMAND_TABLE,
];

/** The long cases come first, so that the lanes finish together. */
export const CASES: Case[] = [
  ...PEER_CASES,
  ...LARGE_CASES,
  ...EXPLANATION_CASES,
  ...SPARSE_CASES,
  ...CATEGORY_CASES,
  ...RUN_CASES,
  ...GIT_CASES,
  ...OWN_MODEL_CASES,
  ...SCALING_TABLES.flatMap(({ cases }) => cases),
];
