// put() appends a value to the buffer that a case's expectations are about.

RWStructuredBuffer<uint> results;
static uint n_results = 0;

void put(uint value) { results[n_results++] = value; }
void put(int value) { put(asuint(value)); }
void put(float value) { put(asuint(value)); }
void put(bool value) { put(value ? 1u : 0u); }

#define PUT_VECTORS(T)                         \
  void put(T##2 v) { put(v.x); put(v.y); }     \
  void put(T##3 v) { put(v.xy); put(v.z); }    \
  void put(T##4 v) { put(v.xyz); put(v.w); }

PUT_VECTORS(uint)
PUT_VECTORS(int)
PUT_VECTORS(float)
PUT_VECTORS(bool)
