// profile=cs_6_8 target=amdgpu
[numthreads(4, 1, 1)]
void main() { Barrier(0, GROUP_SYNC); }
