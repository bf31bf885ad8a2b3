import { integer, type ParamSchema, type Params, type ParamValues, withCommonParams } from '../core/params.js';
import type { Random } from '../core/random.js';
import type {
  Observation,
  OnlineModel,
  Responder,
  StreamEvent,
  StreamLayout,
  StreamLearnerDefinition,
  StreamModel,
} from '../core/stream.js';
import type { Factory, GivenParams } from './factory.js';
import { resolveUnsearched } from './search.js';
import { tableDetectorOnStream, traceDetectorOnStream } from './stream-detectors.js';
import type { TableDetector } from './table-detector.js';
import type { TraceDetector } from './trace-detector.js';

const COMMON_PARAMS = {
  freezeAfter: integer({
    summary: 'scored events after which it stops learning; 0 learns from the clean opening alone',
    default: 'never',
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    words: ['never'],
  }),
};
type CommonStreamParams = Params<typeof COMMON_PARAMS>;

/** Score, then learn: each label waits in a ring buffer until `labelDelay` more events have been scored. */
function learnOnline(model: OnlineModel, labelDelay: number, freezeAfter: number): Responder {
  const waiting: StreamEvent[] = [];
  const alarmed: boolean[] = [];
  let seen = 0;
  function learn(event: StreamEvent, score: number): void {
    model.observe?.(event);
    if (!model.learn) return;
    waiting[seen % (labelDelay + 1)] = event;
    alarmed[seen % (labelDelay + 1)] = score > 0;
    const due = (seen + 1) % (labelDelay + 1);
    if (seen >= labelDelay) model.learn(waiting[due], waiting[due].nonSelf, alarmed[due]);
  }
  return {
    respond(events) {
      const scores = new Float64Array(events.length);
      for (let index = 0; index < events.length; index++, seen++) {
        scores[index] = model.score(events[index]);
        if (seen < freezeAfter) learn(events[index], scores[index]);
      }
      return scores;
    },
    size: () => model.size?.(),
  };
}

/** A stream learner with its parameters checked. */
export class StreamLearner {
  readonly kind = 'stream-learner' as const;

  constructor(
    readonly definition: StreamLearnerDefinition,
    readonly params: ParamValues & CommonStreamParams,
  ) {}

  get name(): string {
    return this.definition.name;
  }

  /** @internal */
  objection(stream: StreamLayout): string | undefined {
    const { reads } = this.definition;
    if (!reads.includes(stream.kind)) return `reads ${reads.join(' or ')}, and these events hold ${stream.kind}`;
    return this.definition.lacks?.(stream, this.params);
  }

  /** @internal */
  begin(stream: StreamLayout, opening: readonly Observation[], labelDelay: number, random: Random): Responder {
    const model = this.definition.start(stream, this.params, random);
    for (const event of opening) {
      const alarmed = model.score(event) > 0;
      model.observe?.(event);
      model.learn?.(event, false, alarmed);
    }
    const { freezeAfter } = this.params;
    return learnOnline(model, labelDelay, freezeAfter === 'never' ? Number.POSITIVE_INFINITY : freezeAfter);
  }
}

export type StreamLearnerFactory<Given = GivenParams> = Factory<StreamLearner, Given> &
  Pick<StreamLearner, 'definition'>;

/** Wraps an online algorithm in parameter checks, the clean opening, delayed labels and freezing. */
export function defineStreamLearner<Schema extends ParamSchema>(
  algorithm: StreamLearnerDefinition<Schema>,
): StreamLearnerFactory<Partial<Params<Schema> & CommonStreamParams>> {
  const definition = { ...algorithm, params: withCommonParams(algorithm, COMMON_PARAMS) } as StreamLearnerDefinition;
  return Object.assign(
    (given: GivenParams = {}) =>
      new StreamLearner(
        definition,
        resolveUnsearched(definition, given, 'a stream has no training rows to hold out') as ParamValues &
          CommonStreamParams,
      ),
    { kind: 'stream-learner' as const, definition },
  );
}

/** A detector joins a stream by training on its clean opening, and learns nothing after that. */
export function asStreamLearner(configured: StreamLearner | TableDetector | TraceDetector): StreamModel {
  if (configured.kind === 'stream-learner') return configured;
  return configured.kind === 'table-detector' ? tableDetectorOnStream(configured) : traceDetectorOnStream(configured);
}
