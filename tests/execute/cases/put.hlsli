// put() appends a value to the buffer that a case's expectations are about.
// hide() gives its argument back, and keeps the optimizer from knowing that.

RWStructuredBuffer<uint> results;
static uint n_results = 0;

// The runner fills the results with this word.
#ifdef FOLDED
static const uint hidden_zero = 0;
#else
static uint hidden_zero = results[0] ^ 0xdeadbeef;
#endif

uint hide(uint value) { return value ^ hidden_zero; }
int hide(int value) { return asint(hide(asuint(value))); }
float hide(float value) { return asfloat(hide(asuint(value))); }
bool hide(bool value) { return value != (hidden_zero != 0); }

void put(uint value) { results[n_results++] = value; }
void put(int value) { put(asuint(value)); }
void put(float value) { put(asuint(value)); }
void put(bool value) { put(value ? 1u : 0u); }

#define FOR_VECTORS(T)                                        \
  T##2 hide(T##2 v) { return T##2(hide(v.x), hide(v.y)); }    \
  T##3 hide(T##3 v) { return T##3(hide(v.xy), hide(v.z)); }   \
  T##4 hide(T##4 v) { return T##4(hide(v.xyz), hide(v.w)); }  \
  void put(T##2 v) { put(v.x); put(v.y); }                    \
  void put(T##3 v) { put(v.xy); put(v.z); }                   \
  void put(T##4 v) { put(v.xyz); put(v.w); }

FOR_VECTORS(uint)
FOR_VECTORS(int)
FOR_VECTORS(float)
FOR_VECTORS(bool)

// A matrix, row by row.
#define put2(m) (put((m)[0]), put((m)[1]))
#define put3(m) (put2(m), put((m)[2]))
#define put4(m) (put3(m), put((m)[3]))
