import { exportStream } from '../../dist/data/streams/export.js';
import { prepared } from '../run/scratch.js';
import { type StreamShape, streamOf } from './streams.js';

export function streamFile(shape: StreamShape, format: 'csv' | 'jsonl' = 'csv'): Promise<string> {
  const name = `${shape.kind}-${shape.events}x${shape.width}.${format}`;
  return prepared(name, (path) => exportStream(streamOf(shape), path));
}
