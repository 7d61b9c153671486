int inner_add(int* p, int v);

int outer_add(int* p, int v) { return inner_add(p, v); }
