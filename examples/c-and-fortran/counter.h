int counter_fetch_add(int* cell, int value);
int counter_fetch_max(int* cell, int value);
