/** A mistake in a call or its input. The command line prints the message alone and exits with status 2. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Valid data that cannot be used, such as a table with too few rows. A study of several data sets skips it. */
export class UnsuitableData extends UserError {}

/** A child process was lost or stopped. The command line prints the message alone and exits with status 1. */
export class ProcessError extends Error {}

/** Compares the name, because a user's module has its own copy of the class. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const LISTED_CHOICES = 30;

/** The refusal of a name that is not among `choices`, pointing to the nearest one. */
export function unknownChoice(what: string, given: string, choices: readonly string[]): UserError {
  const nearest = nearestChoice(given, choices);
  const hint = nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
  const listed = choices.slice(0, LISTED_CHOICES).join(', ') + (choices.length > LISTED_CHOICES ? ', ...' : '');
  return new UserError(`Unknown ${what} "${given}".${hint} Choices: ${listed || 'none'}.`);
}

function nearestChoice(given: string, choices: readonly string[]): string | undefined {
  const typed = given.slice(0, 100).toLowerCase();
  let nearest: string | undefined;
  let fewestEdits = Math.max(2, typed.length / 2);
  for (const choice of choices) {
    const edits = editDistance(typed, choice.slice(0, 100).toLowerCase());
    if (edits < fewestEdits || (edits === fewestEdits && nearest === undefined))
      [nearest, fewestEdits] = [choice, edits];
  }
  return nearest;
}

function editDistance(from: string, to: string): number {
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const current = [i + 1];
    for (let j = 0; j < to.length; j++) {
      current.push(Math.min(previous[j + 1] + 1, current[j] + 1, previous[j] + (from[i] === to[j] ? 0 : 1)));
    }
    previous = current;
  }
  return previous[to.length];
}
