/* What an executable knows of its shader, and the binding of things to that by name. */

#include "umber-executable-private.h"

#include <string.h>

#include "umber-attribute.h"
#include "umber-deref.h"
#include "umber-reflection-private.h"
#include "umber-region.h"
#include "umber-suggestion.h"
#include "umber-value.h"

/**
 * UmberExecutable:
 *
 * One entry point of a compiled shader, with what is bound to it.
 * [method@Umber.Result.create_executable] makes one.
 *
 * One thread uses it at a time. A run takes the bindings and uniforms as they are when it is asked
 * for, so they may change while an asynchronous one goes on; the contents of its buffers and images
 * may not. Runs wait for one another, in no set order.
 *
 * A shader cannot touch memory outside its bindings and variables: such a read gives zero, and such
 * a write is dropped. If something that it uses is not bound, or is shorter than its type, nothing
 * runs, and [error@Umber.Error.INVALID_REQUEST] names it. Cancelling ends even an endless loop.
 *
 * Since: 1.0
 */
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (UmberExecutable, umber_executable, G_TYPE_OBJECT)

UmberExecutablePrivate *
umber_executable_get_private (UmberExecutable *self)
{
  return umber_executable_get_instance_private (self);
}

static void
umber_executable_finalize (GObject *object)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (UMBER_EXECUTABLE (object));

  g_array_unref (priv->slots);
  umber_resource_table_free (priv->resources);
  umber_port_table_free (priv->ports);
  g_clear_object (&priv->uniforms);
  g_clear_object (&priv->reflection);
  g_clear_object (&priv->result);
  g_clear_object (&priv->module);
  g_string_free (priv->printout.text, TRUE);
  g_mutex_clear (&priv->printout.mutex);
  g_mutex_clear (&priv->run_mutex);

  G_OBJECT_CLASS (umber_executable_parent_class)->finalize (object);
}

static void
umber_executable_class_init (UmberExecutableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = umber_executable_finalize;
}

static void
umber_executable_init (UmberExecutable *self)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (self);

  priv->slots = g_array_new (FALSE, FALSE, sizeof (guint32));
  priv->resources = umber_resource_table_new ();
  priv->ports = umber_port_table_new ();
  priv->printout.text = g_string_new (NULL);
  g_mutex_init (&priv->printout.mutex);
  g_mutex_init (&priv->run_mutex);
}

/* Names */

GHashTable *
umber_name_table_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
}

GPtrArray *
umber_name_table_add (GHashTable *names,
                      char       *name,
                      gpointer    thing)
{
  GPtrArray *things = g_hash_table_lookup (names, name);

  if (things == NULL)
    g_hash_table_insert (names, name, things = g_ptr_array_new ());
  else
    g_free (name);

  if (things->len == 0 || things->pdata[things->len - 1] != thing)
    g_ptr_array_add (things, thing);
  return things;
}

gboolean
umber_executable_refuse_name (GError    **error,
                              const char *noun,
                              const char *name,
                              GHashTable *names)
{
  g_autoptr (GList) known = names != NULL ? g_hash_table_get_keys (names) : NULL;
  UmberSuggestion suggestion = { name };

  for (const GList *link = known; link != NULL; link = link->next)
    if (!g_ascii_isdigit (*(const char *) link->data))
      umber_suggestion_consider (&suggestion, link->data);

  if (suggestion.likely != NULL)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND,
                 "the shader has no %s '%s'; did you mean '%s'?", noun, name, suggestion.likely);
  else
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "the shader has no %s '%s'", noun, name);
  return FALSE;
}

/* Loading */

static UmberValue
find_entry_point (UmberModule *module,
                  const char  *name,
                  GError     **error)
{
  UmberValue found = UMBER_NONE;

  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_ENTRY_POINT &&
        (name == NULL || g_strcmp0 (name, umber_value_get_name (module, value)) == 0))
      {
        if (found != UMBER_NONE)
          return umber_executable_refuse (error, "the shader has several entry points: name one");
        found = value;
      }

  if (found == UMBER_NONE && name != NULL)
    umber_executable_refuse_name (error, "entry point", name, NULL);
  else if (found == UMBER_NONE)
    g_set_error (error, UMBER_ERROR, UMBER_ERROR_NOT_FOUND, "the shader has no entry point");
  return found;
}

typedef enum
{
  STANDING_DECLARED = 1 << 0, /* in the entry point's interface */
  STANDING_USED = 1 << 1,
} Standing;

static void
mark_operands (UmberModule *module,
               UmberValue   user,
               guint8      *standings,
               GArray      *pending)
{
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, user, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    if (operands[i] != UMBER_NONE && !(standings[operands[i]] & STANDING_USED) &&
        umber_value_get_region (module, operands[i]) == umber_module_get_root (module))
      {
        standings[operands[i]] |= STANDING_USED;
        g_array_append_val (pending, operands[i]);
      }
}

/* The Standing of each value of the root region. */
static guint8 *
survey (UmberModule *module,
        UmberValue   entry_point)
{
  guint8 *standings = g_malloc0 (umber_module_get_value_bound (module));
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (UmberValue));
  guint n_operands;
  const UmberValue *operands = umber_value_get_operands (module, entry_point, &n_operands);

  for (guint i = 0; i < n_operands; i++)
    standings[operands[i]] = STANDING_DECLARED;

  g_array_append_val (pending, operands[0]);
  for (guint i = 0; i < pending->len; i++)
    {
      UmberValue global = g_array_index (pending, UmberValue, i);
      UmberRegion body;

      mark_operands (module, global, standings, pending);
      if (umber_value_get_op (module, global) != UMBER_OP_FUNCTION)
        continue;

      body = umber_construct_get_region (module, global, 0);
      UMBER_FOREACH_BELOW (value, module, body)
        mark_operands (module, value, standings, pending);
    }
  return standings;
}

static gboolean
declare (UmberExecutablePrivate *priv,
         UmberValue              variable,
         Standing                standing,
         GError                **error)
{
  guint32 *slot = &g_array_index (priv->slots, guint32, variable);
  gboolean is_used = (standing & STANDING_USED) != 0;

  switch (umber_deref_get_mode (priv->module, variable))
    {
    case UMBER_MODE_UNIFORM:
    case UMBER_MODE_STORAGE:
    case UMBER_MODE_PUSH_CONSTANT:
    case UMBER_MODE_RESOURCE:
      return umber_resource_table_declare (priv->resources, priv->module, variable, is_used, slot,
                                           error);
    case UMBER_MODE_INPUT:
    case UMBER_MODE_OUTPUT:
      return standing == 0 || priv->stage == UMBER_STAGE_COMPUTE ||
             umber_port_table_declare (priv->ports, priv->module, variable, is_used, slot, error);
    default:
      return TRUE;
    }
}

UmberValue
umber_executable_load (UmberExecutable *self,
                       UmberModule     *module,
                       const char      *entry,
                       GError         **error)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (self);
  g_autofree guint8 *standings = NULL;
  guint32 stage = UMBER_STAGE_NONE;
  UmberValue entry_point;

  g_return_val_if_fail (priv->module == NULL, UMBER_NONE);

  if ((entry_point = find_entry_point (module, entry, error)) == UMBER_NONE)
    return UMBER_NONE;

  umber_value_get_attribute (module, entry_point, UMBER_ATTRIBUTE_STAGE, &stage);
  priv->stage = stage;
  priv->module = g_object_ref (module);
  g_array_set_size (priv->slots, umber_module_get_value_bound (module));
  memset (priv->slots->data, 0xff, priv->slots->len * sizeof (guint32));

  standings = survey (module, entry_point);
  UMBER_FOREACH_IN (value, module, umber_module_get_root (module))
    if (umber_value_get_op (module, value) == UMBER_OP_VARIABLE &&
        !declare (priv, value, standings[value], error))
      return UMBER_NONE;
  return entry_point;
}

void
umber_executable_set_result (UmberExecutable *self,
                             UmberResult     *result,
                             UmberModule     *module)
{
  UmberExecutablePrivate *priv = umber_executable_get_private (self);

  if (priv->module == module)
    g_set_object (&priv->result, result);
  else if (priv->module != NULL)
    umber_executable_get_uniforms (self); /* while nobody else is using the back end's copy */
}

guint32
umber_executable_get_slot (UmberExecutable *self,
                           UmberValue       variable)
{
  const GArray *slots = umber_executable_get_private (self)->slots;

  return variable < slots->len ? g_array_index (slots, guint32, variable) : UMBER_NO_SLOT;
}

guint
umber_executable_get_n_words (UmberExecutable *self)
{
  return umber_port_table_get_n_words (umber_executable_get_private (self)->ports);
}

/**
 * umber_executable_get_stage:
 * @self: an executable
 *
 * Returns: the stage of its shader, which says how it is run
 * Since: 1.0
 */
UmberStage
umber_executable_get_stage (UmberExecutable *self)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), UMBER_STAGE_NONE);

  return umber_executable_get_private (self)->stage;
}

/* Binding */

/**
 * umber_executable_bind_buffer:
 * @self: an executable
 * @name: (nullable): which of the shader's buffers it is
 * @buffer: the memory; the executable keeps a reference
 * @error: return location for an error
 *
 * Binds a uniform buffer, a storage buffer or the push constants, in place of what was bound there.
 *
 * @name is the one that reflection gives; or a set and a binding, as in `0:3`; or `push-constants`.
 * For an element of an array its index follows, as in `lights[2]`. A name that the shader does not
 * have fails with [error@Umber.Error.NOT_FOUND]. Without a name, the shader reaches the buffer only
 * by its address.
 *
 * Returns: whether the buffer was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_buffer (UmberExecutable *self,
                              const char      *name,
                              UmberBuffer     *buffer,
                              GError         **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (UMBER_IS_BUFFER (buffer), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_resource_table_bind (umber_executable_get_private (self)->resources, name, buffer,
                                    error);
}

/**
 * umber_executable_bind_image:
 * @self: an executable
 * @name: as for [method@Umber.Executable.bind_buffer]
 * @image: the texels; the executable keeps a reference
 * @error: return location for an error
 *
 * Binds a texture, a storage image or a typed buffer. The image must have a shape that fits, and
 * hold floats or integers as the shader's does. Its own format counts, whichever the shader names.
 *
 * Returns: whether the image was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_image (UmberExecutable *self,
                             const char      *name,
                             UmberImage      *image,
                             GError         **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (UMBER_IS_IMAGE (image), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_resource_table_bind (umber_executable_get_private (self)->resources, name, image,
                                    error);
}

/**
 * umber_executable_bind_sampler:
 * @self: an executable
 * @name: as for [method@Umber.Executable.bind_buffer]
 * @sampler: the executable keeps a reference
 * @error: return location for an error
 *
 * Binds a sampler. A combined image, such as GLSL's `sampler2D`, takes both an image and a sampler
 * under its name.
 *
 * Returns: whether the sampler was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_sampler (UmberExecutable *self,
                               const char      *name,
                               UmberSampler    *sampler,
                               GError         **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (UMBER_IS_SAMPLER (sampler), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_resource_table_bind (umber_executable_get_private (self)->resources, name, sampler,
                                    error);
}

/**
 * umber_executable_get_uniforms:
 * @self: an executable
 *
 * Gives the packer whose values the shader sees. A block in which any member has been set needs no
 * buffer, and its other members are zero.
 *
 * Returns: (transfer none): the packer
 * Since: 1.0
 */
UmberPacker *
umber_executable_get_uniforms (UmberExecutable *self)
{
  UmberExecutablePrivate *priv;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), NULL);

  priv = umber_executable_get_private (self);
  g_return_val_if_fail (priv->module != NULL, NULL);
  if (priv->uniforms == NULL)
    {
      priv->reflection = priv->result != NULL
                           ? g_object_ref (umber_result_get_reflection (priv->result))
                           : umber_reflection_new (priv->module);
      priv->uniforms = umber_packer_new (priv->reflection);
    }
  return priv->uniforms;
}

/**
 * umber_executable_set_uniform:
 * @self: an executable
 * @name: a member of a block, such as `time` or `lights[2].color`
 * @numbers: (array length=n_numbers): its scalars
 * @n_numbers: how many those are
 * @error: return location for an error
 *
 * Short for [method@Umber.Packer.set_numbers] on [method@Umber.Executable.get_uniforms].
 *
 * Returns: whether the member was set
 * Since: 1.0
 */
gboolean
umber_executable_set_uniform (UmberExecutable *self,
                              const char      *name,
                              const double    *numbers,
                              gsize            n_numbers,
                              GError         **error)
{
  return umber_packer_set_numbers (umber_executable_get_uniforms (self), name, numbers, n_numbers,
                                   error);
}

/**
 * umber_executable_set_input:
 * @self: an executable of a vertex or a pixel shader
 * @name: as for [method@Umber.Executable.bind_output]
 * @numbers: (array length=n_numbers): one for each of the input's scalars
 * @n_numbers: how many those are
 * @error: return location for an error
 *
 * Gives an input one value for all vertices or pixels. A pixel shader's floats may instead be given
 * three, one after the other: those at the picture's top left, top right and bottom left corner.
 *
 * Until then such floats are (u, v, 0, 1), where u and v go from 0 to 1 across and down the picture,
 * and integers are 0.
 *
 * Returns: whether the input was set
 * Since: 1.0
 */
gboolean
umber_executable_set_input (UmberExecutable *self,
                            const char      *name,
                            const double    *numbers,
                            gsize            n_numbers,
                            GError         **error)
{
  UmberExecutablePrivate *priv;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (numbers != NULL || n_numbers == 0, FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  priv = umber_executable_get_private (self);
  return umber_port_table_set (priv->ports, priv->stage, name, numbers, n_numbers, error);
}

/**
 * umber_executable_bind_input:
 * @self: an executable of a vertex shader
 * @name: as for [method@Umber.Executable.bind_output]
 * @vertices: a texel for each vertex; the executable keeps a reference
 * @error: return location for an error
 *
 * Binds an array of values to an input.
 *
 * Returns: whether it was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_input (UmberExecutable *self,
                             const char      *name,
                             UmberImage      *vertices,
                             GError         **error)
{
  UmberExecutablePrivate *priv;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (UMBER_IS_IMAGE (vertices), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  priv = umber_executable_get_private (self);
  if (priv->stage != UMBER_STAGE_VERTEX)
    return umber_executable_refuse (error, "only a vertex shader takes an array for the input '%s'",
                                    name);
  return umber_port_table_bind (priv->ports, UMBER_MODE_INPUT, name, vertices, error);
}

/**
 * umber_executable_bind_output:
 * @self: an executable of a vertex or a pixel shader
 * @name: which of the shader's outputs it is
 * @image: (nullable): a texel for each vertex or pixel, or `NULL` to drop the output again
 * @error: return location for an error
 *
 * Says where an output goes. Nothing is blended, and depth is not tested.
 *
 * @name is its semantic, its name, its location, or a built-in such as `position`. An array, a matrix
 * or a struct is bound a vector at a time, as in `weights[2]`.
 *
 * Returns: whether it was bound
 * Since: 1.0
 */
gboolean
umber_executable_bind_output (UmberExecutable *self,
                              const char      *name,
                              UmberImage      *image,
                              GError         **error)
{
  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (image == NULL || UMBER_IS_IMAGE (image), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  return umber_port_table_bind (umber_executable_get_private (self)->ports, UMBER_MODE_OUTPUT, name,
                                image, error);
}

/**
 * umber_executable_take_printed:
 * @self: an executable
 *
 * Takes what the shader's `printf` has written since this was last called, a line for each call, up
 * to 16 MiB. It may be called while a run goes on.
 *
 * Returns: (transfer full): the text, which may be empty
 * Since: 1.0
 */
char *
umber_executable_take_printed (UmberExecutable *self)
{
  UmberPrintout *printout;
  char *text;

  g_return_val_if_fail (UMBER_IS_EXECUTABLE (self), NULL);

  printout = &umber_executable_get_private (self)->printout;
  g_mutex_lock (&printout->mutex);
  text = g_utf8_make_valid (printout->text->str, (gssize) printout->text->len);
  g_string_truncate (printout->text, 0);
  g_mutex_unlock (&printout->mutex);
  return text;
}
