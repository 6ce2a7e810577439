// In HLSL 2021, && || and ?: run only what they need.
#include "put.hlsli"

static int trace = 0;

bool note(int digit, bool result)
{
  trace = trace * 10 + digit;
  return result;
}

void report(bool result)
{
  put(int2(result, trace));
  trace = 0;
}

[numthreads(1, 1, 1)]
void main()
{
  bool yes = hide(true), no = hide(false);
  report(note(1, no) && note(2, yes));                        //= false 1
  report(note(1, yes) && note(2, no));                        //= false 12
  report(note(1, yes) || note(2, no));                        //= true 1
  report(note(1, no) || note(2, yes));                        //= true 12
  report(note(1, no) && note(2, yes) || note(3, yes) && !note(4, no)); //= true 134
  report(note(1, yes) ? note(2, no) : note(3, yes));          //= false 12
  report(note(1, no) ? note(2, no) : note(3, no) ? note(4, no) : note(5, yes)); //= true 135
  report(and(note(1, no), note(2, yes)));                     //= false 12
  report(or(note(1, yes), note(2, yes)));                     //= true 12

  int n = 0;
  put(hide(0.5) && ++n);                                      //= true
  put(hide(0) && ++n);                                        //= false
  put(n);                                                     //= 1
}
