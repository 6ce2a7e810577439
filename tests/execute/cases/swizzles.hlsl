// Reading and writing lanes by letter and by index.
#include "put.hlsli"

float3 make() { return hide(float3(7, 8, 9)); }

[numthreads(1, 1, 1)]
void main()
{
  float4 v = hide(float4(1, 2, 3, 4));
  put(v.wzyx);             //= 4.0 3.0 2.0 1.0
  put(v.bbr);              //= 3.0 3.0 1.0
  put(v.wzy.zx.yyx);       //= 4.0 4.0 2.0
  put(v.y.xxx);            //= 3*2.0
  put((v + 1).xw);         //= 2.0 5.0
  put(make().zx);          //= 9.0 7.0
  put(v.wzx[hide(1)]);     //= 3.0
  put(make()[hide(2)]);    //= 9.0

  v.xy = v.yx;
  put(v);                  //= 2.0 1.0 3.0 4.0
  v.wzy.xz = float2(5, 6);
  put(v);                  //= 2.0 6.0 3.0 5.0
  v.rb = 0;
  v[hide(3)] += 10;
  put(v);                  //= 0.0 6.0 0.0 15.0
  v.wzyx = v;
  put(v);                  //= 15.0 0.0 6.0 0.0
  v.zyx[0] = 1;
  put(v.yw = int2(2, 3));  //= 2.0 3.0
  put(v);                  //= 15.0 2.0 1.0 3.0

  int scalar = hide(1);
  scalar.x += 2;
  bool3 flags = false;
  flags.zx = bool2(scalar == 3, false);
  put(flags);              //= false false true
}
