// profile=vs_6_0 hlsl.pack-signatures=true
void main(out float2x3 grid : A, out float last : B) { grid = 1; last = 2; }
