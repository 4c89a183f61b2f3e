// Stock refuses signed division before v4, and has no floating point, so this
// compiles only with our backend.

int only_ours(int *p) { return p[0] / p[1] + (int)(p[2] * 0.3f); }
