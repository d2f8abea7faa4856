/* Makes gcc use many kinds of instruction, section and relocation. It needs no C library. */
extern int shared, table[];
extern int (*chosen)(int);
extern int twice(int), replaced(void);
extern int absent(void) __attribute__((weak));
int in_both;
static const char *const names[] = {"north", "south", "ea\"st\t\377"};
static short zeros[50];
struct packed { unsigned low : 3, middle : 11; signed high : 9; };
struct wide { long long big; double real; char letter; };

__attribute__((weak)) int replaced(void) { return 1; }

static int choose(int n)
{
    static int calls;
    switch (n) {
    case 0: return ++calls;
    case 1: return shared;
    case 2: return table[calls];
    case 3: return chosen(n);
    case 4: return names[calls & 1][2];
    case 5: return twice(in_both);
    case 6: return names[2][5];
    default: return absent ? absent() : replaced();
    }
}

static double mix(struct wide w, float scale)
{
    double sum = 0.0;
    for (int i = 0; i < w.letter; i++)
        sum += i * scale - 0.1;
    return sum > 2.5 ? sum / w.real : -sum;
}

int main(int argc, char **argv)
{
    volatile struct packed bits = {argc, 1000, -77};
    struct wide w = {0x123456789ab * argc, 3.75, 9 + argc};
    unsigned hash = 0;
    int varying[argc + 8];
    void *next = argc > 5 ? &&skip : &&work;
    in_both += 3;
    goto *next;
work:
    for (int n = 0; n < 8; n++) {
        varying[n] = choose(n);
        zeros[n * argc] += n;
    }
    for (int n = 0; n < 8; n++)
        hash = hash * 31 + varying[n] + zeros[n];
skip:
    hash += bits.low + bits.middle + bits.high + (int)(w.big * w.big >> 37) + (argv[argc] == 0);
    hash += (int)(mix(w, 1.5f) * 1000) + __builtin_clz(hash | 1) + __builtin_bswap32(hash);
    return (hash ^ hash >> 7 ^ hash >> 14 ^ hash >> 21) & 63;
}
