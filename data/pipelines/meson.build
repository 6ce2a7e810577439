# The library has these built in. The files say which there are, and are there to be read.

pipeline_dir = get_option('datadir') / api_name / 'pipelines'
pipeline_files = []
stock_pipelines = []

foreach name : ['amdgpu.json', 'cpu.json', 'gl.json', 'gles.json', 'ptx.json', 'vulkan.json'] + (
  have_glsl ? ['shadertoy.json'] : [])
  pipeline_files += files(name)
  stock_pipelines += fs.copyfile(name, install: true, install_dir: pipeline_dir)
endforeach
