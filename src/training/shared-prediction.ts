/** The pool's side of `predict` on several cores. */
import { importDefault } from '../experiment/user-module.js';
import { restore } from './model-file.js';
import { answerQuestion, type Question, type SharedModel, type TableModel } from './table-answers.js';

const restored = new WeakMap<SharedModel, TableModel>();

export async function answerShare(question: Question, shared: SharedModel) {
  let model = restored.get(shared);
  if (!model) {
    const own = shared.allowModel === undefined ? undefined : ((await importDefault(shared.allowModel)) as object);
    model = (await restore(shared.snapshot, 'The model file', own)) as TableModel;
    restored.set(shared, model);
  }
  return answerQuestion(model, question);
}
