// profile=cs_6_5
RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)]
void main() { RayQuery<0x400> query; query.TraceRayInline(scene, 0, 1, (RayDesc)0); }
