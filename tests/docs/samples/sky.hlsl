float4 vertex(float4 place : POSITION) : SV_Position { return place; }
float4 pixel() : SV_Target { return float4(0, 0, 1, 1); }
