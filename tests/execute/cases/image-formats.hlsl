// Images with a stated format travel through locals, structs, results and choices like any other.
#include "put.hlsli"

//! texture bytes rgba8 0x000000ff
[[vk::image_format("rgba8")]] RWTexture2D<float4> bytes;
//! texture pairs[0] rg32f 1.0 2.0
//! texture pairs[1] rg32f 3.0 4.0
//! expect pairs[1] 5.0 6.0
[[vk::image_format("rg32f")]] RWTexture2D<float4> pairs[2];
//! texture words r32ui 0xfffffffe
[[vk::image_format("r32ui")]] Buffer<int> words;

struct Holder { RWTexture2D<float4> image; };

RWTexture2D<float4> pick(bool second)
{
  if (second)
    return pairs[1];
  return pairs[0];
}

float4 first(Holder holder) { return holder.image[uint2(0, 0)]; }
void touch(inout RWTexture2D<float4> image) { put(image[uint2(0, 0)].y); }

[numthreads(1, 1, 1)]
void main()
{
  Holder holder;

  holder.image = bytes;
  put(first(holder));           //= 1.0 0.0 0.0 0.0
  holder.image = pick(hide(true));
  put(first(holder).xy);        //= 3.0 4.0
  holder.image[uint2(0, 0)] = float4(5, 6, 7, 8);
  touch(pairs[0]);              //= 2.0
  put(words[0] < 0);  //= true
}
