// A small whole shader: it marches four rays toward a sphere, and shades the hits.

//! buffer Scene 0.0 0.0 5.0 1.0  32
cbuffer Scene { float3 center; float radius; uint max_steps; };

// Rays run along z at x = 0, 0.6, 1.2 and 1.8, so the second meets the sphere at z = 5 - 0.8.
//! texture picture rg32f size=4x1
//! expect picture ~1e-3 4.0 1.0  4.2 0.8  -1.0 0.0  -1.0 0.0
RWTexture2D<float2> picture;

struct Ray
{
  float3 origin, direction;

  float3 at(float t) { return origin + t * direction; }
};

float field(float3 p) { return distance(p, center) - radius; }

bool march(Ray ray, out float t)
{
  t = 0;
  [loop] for (uint i = 0; i < max_steps; i++)
  {
    float d = field(ray.at(t));
    if (d < 1e-5)
      return true;
    if ((t += d) > 20)
      break;
  }
  return false;
}

[numthreads(4, 1, 1)]
void main(uint2 id : SV_DispatchThreadID)
{
  Ray ray = { id.x * 0.6, 0, 0, float3(0, 0, 1) };
  float t;
  bool hit = march(ray, t);
  float3 normal = normalize(ray.at(t) - center);
  picture[id] = hit ? float2(t, saturate(dot(normal, -ray.direction))) : float2(-1, 0);
}
