declare module 'seedrandom/lib/alea.js' {
  export default function alea(seed: string): () => number;
}

declare module 'ml-cross-validation' {
  type Validate<Row, Label> = (trainRows: Row[], trainLabels: Label[], testRows: Row[]) => Label[];
  const library: {
    leavePOut<Row, Label>(rows: Row[], labels: Label[], p: number, validate: Validate<Row, Label>): unknown;
  };
  export default library;
}
