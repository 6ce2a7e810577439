subdir('pipelines')
