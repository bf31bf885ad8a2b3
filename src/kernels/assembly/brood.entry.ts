export { addBoxMutants, breedInBox, seed } from './box-mutation';
export { challenge } from './challenge';
export { compete, lowestMeanStimulation, meanSurvivorDistance, mutationRateOf, offspringOf } from './competition';
export { useFrame } from './frame';
export { add, copy, expose, layOut, memberSize, setCorner, stageMembers } from './members';
export { addPointMutants, breedByPoint } from './point-mutation';
export { continueFrom, position } from './sequence';
