#include "put.hlsli"

groupshared bool unset;

// The side that a select does not choose leaves no trace, even if it has no value.
[numthreads(1, 1, 1)]
void main()
{
  [branch] if (hide(false))
    unset = true;

  [branch] if (select(hide(true), hide(1) > 0, unset))
    put(1);  //= 1
  [branch] if (select(hide(false), unset, hide(1) > 0))
    put(2);  //= 2
}
