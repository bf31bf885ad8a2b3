declare module 'jstat' {
  const library: {
    normal: { cdf(x: number, mean: number, sd: number): number };
    studentt: { cdf(x: number, freedom: number): number; inv(p: number, freedom: number): number };
    chisquare: { cdf(x: number, freedom: number): number };
    tukey: { inv(p: number, groups: number, freedom: number): number };
  };
  export default library;
}
