int shared = 41, table[] = {3, 5, 8};
#ifdef COMMON
int in_both;
#else
extern int in_both;
#endif
static int choose(int n) { return n * n + in_both; }
int (*chosen)(int) = choose;
int twice(int n) { return 2 * choose(n); }
int replaced(void) { return 77; }
