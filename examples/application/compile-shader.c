/* compile-shader FILE > OUT.spv */

#include <stdio.h>
#include <umber.h>

int
main (int    argc,
      char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (UmberPipeline) pipeline = umber_pipeline_new ("vulkan", &error);
  g_autoptr (UmberRequest) request = NULL;
  g_autoptr (UmberResult) result = NULL;
  gconstpointer code;
  gsize size;

  if (argc != 2)
    return 2;

  request = umber_request_new_for_path (argv[1]);
  if (pipeline != NULL)
    result = umber_pipeline_compile (pipeline, request, NULL, &error);
  if (result == NULL || !umber_result_get_succeeded (result))
    {
      g_printerr ("%s\n", error != NULL ? error->message : "The shader has errors");
      return 1;
    }

  code = g_bytes_get_data (umber_result_get_code (result), &size);
  return fwrite (code, 1, size, stdout) != size;
}
