// Hills at dusk: a sky, a low sun, and ridges that fade into the haze.

cbuffer Frame
{
    float2 resolution; // in pixels
    float time;        // in seconds
};

static const int RIDGES = 5;
static const float3 ZENITH = float3(0.10, 0.12, 0.30);
static const float3 HORIZON = float3(0.98, 0.55, 0.28);
static const float3 UMBER = float3(0.13, 0.07, 0.04);

float hash(uint n)
{
    n = (n ^ (n >> 15)) * 0x9e3779b1u;
    n = (n ^ (n >> 13)) * 0x9e3779b1u;
    return (n >> 8) / 16777216.0;
}

// Random heights at whole numbers, and smooth slopes between them.
float wobble(float x)
{
    int cell = (int)floor(x);
    return lerp(hash(cell), hash(cell + 1), smoothstep(0.0, 1.0, frac(x)));
}

float ridge_height(float x)
{
    float height = 0.0;

    [unroll]
    for (int octave = 0; octave < 4; octave++)
    {
        float scale = 1 << octave;
        height += wobble(x * scale + 31.0 * octave) / (2.0 * scale);
    }
    return height;
}

float3 sky(float2 p)
{
    float from_sun = distance(p, float2(0.35, 0.62));
    float glow = 0.4 * exp(-5.0 * from_sun) + 1.0 - smoothstep(0.055, 0.06, from_sun);

    return lerp(HORIZON, ZENITH, smoothstep(0.4, 1.0, p.y)) + glow * float3(1.0, 0.8, 0.5);
}

float4 main(float4 pixel : SV_Position) : SV_Target
{
    float2 p = float2(pixel.x - 0.5 * resolution.x, resolution.y - pixel.y) / resolution.y;
    float3 color = sky(p);

    // From the back to the front. Nearer ridges are lower and darker, and pass by faster.
    for (int i = 1; i <= RIDGES; i++)
    {
        float nearness = (float)i / RIDGES;
        float x = p.x * (4.0 - 2.5 * nearness) + 0.1 * time * nearness + 17.0 * i;
        float top = 0.55 - 0.5 * nearness + 0.22 * ridge_height(x);
        float cover = saturate((top - p.y) * resolution.y);

        color = lerp(color, lerp(HORIZON, UMBER, sqrt(nearness)), cover);
    }

    return float4(saturate(color), 1.0);
}
