// Arrays and matrices between stages take several locations.
#include "put.hlsli"

//! target color r32f
//! draw 3
//! expect color 0.5

struct Shapes
{
  nointerpolation float2 list[2] : LIST;
  nointerpolation float2x3 m : MATRIX;
  nointerpolation float last : LAST;
};

void vs(uint id : SV_VertexID, out float4 position : SV_Position, out Shapes shapes)
{
  position = float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1);
  Shapes made = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0.5 };
  shapes = made;
}

float ps(Shapes shapes) : SV_Target0
{
  put(shapes.list[0]);        //= 1.0 2.0
  put(shapes.list[hide(1)]);  //= 3.0 4.0
  put2(shapes.m);             //= 5.0:10.0
  return shapes.last;
}
