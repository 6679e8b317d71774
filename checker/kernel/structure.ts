import type { StructureName } from "../format/types.js";

/** A subset of {exp, an, pfaff}, a bit each. Union is `|`. */
export type Structure = number;

export const ALGEBRAIC = 0;
export const EXP = 1;
export const AN = 2;
/** The Pfaffian closure holds exp. */
export const PFAFF = 4 | EXP;

const STRUCTURES: Record<StructureName, Structure> = {
  R_alg: ALGEBRAIC,
  R_exp: EXP,
  R_an: AN,
  "R_an,exp": AN | EXP,
  R_Pfaff: PFAFF,
  "P(R_an)": PFAFF | AN,
};

export const structureName = (structure: Structure): StructureName =>
  (Object.keys(STRUCTURES) as StructureName[]).find((name) => STRUCTURES[name] === structure)!;

export const holds = (stated: StructureName, structure: Structure): boolean => (structure & ~STRUCTURES[stated]) === 0;

export const holdsNamed = (stated: StructureName, name: StructureName): boolean => holds(stated, STRUCTURES[name]);
