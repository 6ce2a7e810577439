// profile=ps_6_0 pass=strip
Texture2D picture;
float4 main() : SV_Target { uint status; return picture.Load(0, 0, status) + status; }
