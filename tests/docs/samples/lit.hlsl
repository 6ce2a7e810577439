float4 main() : SV_Target { return float4(SHADOWS, LIGHTS, QUALITY, 1); }
