/* A request takes any value, and is checked as a whole when a compile starts. */

#include "umber-request-private.h"

#include "umber-enum-types.h"
#include "umber-error.h"
#include "umber-files-private.h"
#include "umber-profile.h"

/* Counted, because the copies of a request share it. */
typedef struct
{
  UmberIncludeResolver function;
  gpointer user_data;
  GDestroyNotify destroy;
} Resolver;

/**
 * UmberRequest:
 *
 * A shader to compile: its source, entry point, profile, defines and includes.
 *
 * Several threads may compile one request at once. It refuses changes meanwhile.
 *
 * Since: 1.0
 */
struct _UmberRequest
{
  GObject parent_instance;

  char *name;
  GBytes *bytes;
  char *entry;
  char *profile;
  UmberStage stage;
  GPtrArray *defines;
  GPtrArray *specializations;
  GPtrArray *include_dirs;
  Resolver *resolver;
  UmberRequest *origin; /* of a copied resolver, which GJS lets die with that object */
  const UmberFiles *files;
  GData *warnings; /* a policy plus one, by its code; "" stands for the rest */
  int n_compiles;
};

enum
{
  PROP_NAME = 1,
  PROP_ENTRY,
  PROP_PROFILE,
  PROP_STAGE,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (UmberRequest, umber_request, G_TYPE_OBJECT)

/* Features keep pointers into a request, and a callback may reach it in mid-compile. */
static gboolean
may_change (UmberRequest *self)
{
  return UMBER_IS_REQUEST (self) && g_atomic_int_get (&self->n_compiles) == 0;
}

void
umber_request_set_compiling (UmberRequest *self,
                             gboolean      compiling)
{
  g_atomic_int_add (&self->n_compiles, compiling ? 1 : -1);
}

static void
clear_resolver (gpointer data)
{
  Resolver *resolver = data;

  if (resolver->destroy != NULL)
    resolver->destroy (resolver->user_data);
}

static void
release_resolver (Resolver *resolver)
{
  g_atomic_rc_box_release_full (resolver, clear_resolver);
}

static void
umber_request_finalize (GObject *object)
{
  UmberRequest *self = UMBER_REQUEST (object);

  g_free (self->name);
  g_bytes_unref (self->bytes);
  g_free (self->entry);
  g_free (self->profile);
  g_ptr_array_unref (self->defines);
  g_ptr_array_unref (self->specializations);
  g_ptr_array_unref (self->include_dirs);
  g_clear_pointer (&self->resolver, release_resolver);
  g_clear_object (&self->origin);
  g_datalist_clear (&self->warnings);

  G_OBJECT_CLASS (umber_request_parent_class)->finalize (object);
}

static void
umber_request_get_property (GObject    *object,
                            guint       id,
                            GValue     *value,
                            GParamSpec *pspec)
{
  UmberRequest *self = UMBER_REQUEST (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, self->name);
      break;
    case PROP_ENTRY:
      g_value_set_string (value, self->entry);
      break;
    case PROP_PROFILE:
      g_value_set_string (value, self->profile);
      break;
    case PROP_STAGE:
      g_value_set_enum (value, umber_request_get_stage (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
umber_request_set_property (GObject      *object,
                            guint         id,
                            const GValue *value,
                            GParamSpec   *pspec)
{
  UmberRequest *self = UMBER_REQUEST (object);

  switch (id)
    {
    case PROP_ENTRY:
      umber_request_set_entry (self, g_value_get_string (value));
      break;
    case PROP_PROFILE:
      umber_request_set_profile (self, g_value_get_string (value));
      break;
    case PROP_STAGE:
      umber_request_set_stage (self, g_value_get_enum (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
umber_request_class_init (UmberRequestClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = umber_request_finalize;
  object_class->get_property = umber_request_get_property;
  object_class->set_property = umber_request_set_property;

  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags & ~G_PARAM_WRITABLE);
  properties[PROP_ENTRY] = g_param_spec_string ("entry", NULL, NULL, NULL, flags);
  properties[PROP_PROFILE] = g_param_spec_string ("profile", NULL, NULL, NULL, flags);
  properties[PROP_STAGE] = g_param_spec_enum ("stage", NULL, NULL, UMBER_TYPE_STAGE, 0, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
umber_request_init (UmberRequest *self)
{
  self->defines = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->specializations = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->include_dirs = g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

/**
 * umber_request_new_for_path:
 * @path: (type filename): the source file, which each compile reads afresh; or a resource, as in
 *   `resource:///org/example/blur.hlsl`
 *
 * Returns: (transfer full): a request whose name is @path
 * Since: 1.0
 */
UmberRequest *
umber_request_new_for_path (const char *path)
{
  UmberRequest *self;

  g_return_val_if_fail (path != NULL, NULL);

  self = g_object_new (UMBER_TYPE_REQUEST, NULL);
  self->name = g_strdup (path);
  return self;
}

/**
 * umber_request_new_for_bytes:
 * @name: what messages call the source; its extension picks the language, and includes are looked
 *   for beside it
 * @bytes: the source
 *
 * Returns: (transfer full): a request
 * Since: 1.0
 */
UmberRequest *
umber_request_new_for_bytes (const char *name,
                             GBytes     *bytes)
{
  UmberRequest *self;

  g_return_val_if_fail (name != NULL, NULL);
  g_return_val_if_fail (bytes != NULL, NULL);

  self = umber_request_new_for_path (name);
  self->bytes = g_bytes_ref (bytes);
  return self;
}

/**
 * umber_request_new_for_text:
 * @name: as for [ctor@Umber.Request.new_for_bytes]
 * @text: the source
 *
 * Returns: (transfer full): a request
 * Since: 1.0
 */
UmberRequest *
umber_request_new_for_text (const char *name,
                            const char *text)
{
  g_autoptr (GBytes) bytes = NULL;

  g_return_val_if_fail (text != NULL, NULL);

  bytes = g_bytes_new (text, strlen (text));
  return umber_request_new_for_bytes (name, bytes);
}

static void
copy_strings (GPtrArray *to,
              GPtrArray *from)
{
  for (guint i = 0; i < from->len; i++)
    g_ptr_array_add (to, g_strdup (from->pdata[i]));
}

static void
copy_policy (GQuark   code,
             gpointer policy,
             gpointer list)
{
  g_datalist_id_set_data (list, code, policy);
}

UmberRequest *
umber_request_copy (UmberRequest *self)
{
  UmberRequest *copy = g_object_new (UMBER_TYPE_REQUEST, NULL);

  copy->name = g_strdup (self->name);
  copy->bytes = self->bytes != NULL ? g_bytes_ref (self->bytes) : NULL;
  copy->entry = g_strdup (self->entry);
  copy->profile = g_strdup (self->profile);
  copy->stage = self->stage;
  copy_strings (copy->defines, self->defines);
  copy_strings (copy->specializations, self->specializations);
  copy_strings (copy->include_dirs, self->include_dirs);
  copy->resolver = self->resolver != NULL ? g_atomic_rc_box_acquire (self->resolver) : NULL;
  copy->origin = self->resolver != NULL ? g_object_ref (self) : NULL;
  copy->files = self->files;
  g_datalist_foreach (&self->warnings, copy_policy, &copy->warnings);
  return copy;
}

GBytes *
umber_request_get_bytes (UmberRequest *self)
{
  return self->bytes;
}

/**
 * umber_request_get_name:
 * @self: a request
 *
 * Returns: (type filename): the path or the name of the source
 * Since: 1.0
 */
const char *
umber_request_get_name (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return self->name;
}

static void
set_string (UmberRequest  *self,
            guint          id,
            char         **field,
            const char    *text)
{
  g_autofree char *old = *field;

  *field = g_strdup (text);
  if (g_strcmp0 (old, *field) != 0)
    g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

/**
 * umber_request_get_entry:
 * @self: a request
 *
 * Returns: (nullable): the name of the entry point
 * Since: 1.0
 */
const char *
umber_request_get_entry (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return self->entry;
}

/**
 * umber_request_set_entry:
 * @self: a request
 * @entry: (nullable): a function's name, or `NULL` for the language's usual one
 *
 * Since: 1.0
 */
void
umber_request_set_entry (UmberRequest *self,
                         const char   *entry)
{
  g_return_if_fail (may_change (self));

  set_string (self, PROP_ENTRY, &self->entry, entry);
}

/**
 * umber_request_get_profile:
 * @self: a request
 *
 * Returns: (nullable): the profile
 * Since: 1.0
 */
const char *
umber_request_get_profile (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return self->profile;
}

/**
 * umber_request_set_profile:
 * @self: a request
 * @profile: (nullable): a stage and a shader model, such as `ps_6_0`
 *
 * Since: 1.0
 */
void
umber_request_set_profile (UmberRequest *self,
                           const char   *profile)
{
  g_return_if_fail (may_change (self));

  set_string (self, PROP_PROFILE, &self->profile, profile);
}

/**
 * umber_request_get_shader_model:
 * @self: a request
 * @major: (out): the profile's first number, or else 6
 * @minor: (out): its second, or else 0
 *
 * Returns: whether the request has a valid profile
 * Since: 1.0
 */
gboolean
umber_request_get_shader_model (UmberRequest *self,
                                guint        *major,
                                guint        *minor)
{
  UmberProfile profile = { .major = 6 };
  gboolean valid;

  g_return_val_if_fail (UMBER_IS_REQUEST (self), FALSE);

  valid = self->profile != NULL && umber_profile_parse (self->profile, &profile, NULL);
  *major = profile.major;
  *minor = profile.minor;
  return valid;
}

/**
 * umber_request_get_stage:
 * @self: a request
 *
 * Returns: the stage that was set, or else the profile's, or else that of a name such as `a.frag`
 * Since: 1.0
 */
UmberStage
umber_request_get_stage (UmberRequest *self)
{
  UmberProfile profile;

  g_return_val_if_fail (UMBER_IS_REQUEST (self), UMBER_STAGE_NONE);

  if (self->stage != UMBER_STAGE_NONE || self->name == NULL)
    return self->stage;
  if (self->profile != NULL && umber_profile_parse (self->profile, &profile, NULL))
    return profile.stage;
  return umber_stage_from_file_name (self->name);
}

/**
 * umber_request_set_stage:
 * @self: a request
 * @stage: the stage, where neither a profile nor the name gives it
 *
 * Since: 1.0
 */
void
umber_request_set_stage (UmberRequest *self,
                         UmberStage    stage)
{
  g_return_if_fail (may_change (self));

  self->stage = stage;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_STAGE]);
}

/**
 * umber_request_get_defines:
 * @self: a request
 *
 * Returns: (transfer none) (array zero-terminated=1): the defines, each as `NAME=VALUE`
 * Since: 1.0
 */
const char *const *
umber_request_get_defines (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return (const char *const *) self->defines->pdata;
}

/**
 * umber_request_add_define:
 * @self: a request
 * @name: a macro's name
 * @value: (nullable): its text, or `NULL` for `1`
 *
 * Defines a macro before the source is read. A later define of the same name wins.
 *
 * Since: 1.0
 */
void
umber_request_add_define (UmberRequest *self,
                          const char   *name,
                          const char   *value)
{
  g_return_if_fail (may_change (self));
  g_return_if_fail (name != NULL);

  g_ptr_array_add (self->defines, g_strconcat (name, "=", value != NULL ? value : "1", NULL));
}

/**
 * umber_request_get_specializations:
 * @self: a request
 *
 * Returns: (transfer none) (array zero-terminated=1): the values, each as `KEY=VALUE`
 * Since: 1.0
 */
const char *const *
umber_request_get_specializations (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return (const char *const *) self->specializations->pdata;
}

/**
 * umber_request_add_specialization:
 * @self: a request
 * @key: a specialization constant's name, or its id in decimal
 * @value: `true`, `false` or a number
 *
 * Gives the constant a value. A later one for the same constant wins. The pipeline needs a pass
 * that takes such values, as `specialize` does; without one, the compile fails.
 *
 * Since: 1.0
 */
void
umber_request_add_specialization (UmberRequest *self,
                                  const char   *key,
                                  const char   *value)
{
  g_return_if_fail (may_change (self));
  g_return_if_fail (key != NULL && value != NULL);

  g_ptr_array_add (self->specializations, g_strconcat (key, "=", value, NULL));
}

/**
 * umber_request_get_include_dirs:
 * @self: a request
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename): the folders
 * Since: 1.0
 */
const char *const *
umber_request_get_include_dirs (UmberRequest *self)
{
  g_return_val_if_fail (UMBER_IS_REQUEST (self), NULL);

  return (const char *const *) self->include_dirs->pdata;
}

/**
 * umber_request_add_include_dir:
 * @self: a request
 * @path: (type filename): a folder to look for includes in, after the earlier ones; one of resources
 *   starts with `resource://`
 *
 * Since: 1.0
 */
void
umber_request_add_include_dir (UmberRequest *self,
                               const char   *path)
{
  g_return_if_fail (may_change (self));
  g_return_if_fail (path != NULL);

  g_ptr_array_add (self->include_dirs, g_strdup (path));
}

/**
 * umber_request_set_include_resolver:
 * @self: a request
 * @resolver: (nullable) (scope notified) (closure user_data) (destroy destroy): gives included
 *   files, or `NULL` to read them from disk
 * @user_data: passed to @resolver
 * @destroy: frees @user_data
 *
 * With a resolver, no include is read from disk. If it lacks a path such as `lib/../a.h` or `./a.h`,
 * it is asked for `a.h` too.
 *
 * Since: 1.0
 */
void
umber_request_set_include_resolver (UmberRequest         *self,
                                    UmberIncludeResolver  resolver,
                                    gpointer              user_data,
                                    GDestroyNotify        destroy)
{
  g_return_if_fail (may_change (self));

  g_clear_pointer (&self->resolver, release_resolver);
  g_clear_object (&self->origin);
  self->resolver = g_atomic_rc_box_new (Resolver);
  *self->resolver = (Resolver) { resolver, user_data, destroy };
}

gboolean
umber_request_has_resolver (UmberRequest *self)
{
  return self->resolver != NULL && self->resolver->function != NULL;
}

const UmberFiles *
umber_request_get_files (UmberRequest *self)
{
  if (self->files != NULL)
    return self->files;
  return umber_request_has_resolver (self) ? &umber_resolver_files : &umber_disk_files;
}

void
umber_request_set_files (UmberRequest     *self,
                         const UmberFiles *files)
{
  self->files = files;
}

GBytes *
umber_request_resolve (UmberRequest  *self,
                       const char    *path,
                       GError       **error)
{
  return self->resolver->function (path, self->resolver->user_data, error);
}

/**
 * umber_request_set_warnings:
 * @self: a request
 * @code: (nullable): a kind of warning, such as `conversion`; or `NULL` for all others
 * @warnings: what to do with them
 *
 * Overrules the pipeline's choice. A code that no feature reports is no fault.
 *
 * Since: 1.0
 */
void
umber_request_set_warnings (UmberRequest  *self,
                            const char    *code,
                            UmberWarnings  warnings)
{
  g_return_if_fail (may_change (self));
  g_return_if_fail (warnings <= UMBER_WARNINGS_ERROR);

  g_datalist_set_data (&self->warnings, code != NULL ? code : "", GUINT_TO_POINTER (warnings + 1));
}

UmberWarnings
umber_request_get_warnings (UmberRequest  *self,
                            const char    *code,
                            UmberWarnings  usual)
{
  gpointer policy = code != NULL ? g_datalist_get_data (&self->warnings, code) : NULL;

  if (policy == NULL)
    policy = g_datalist_get_data (&self->warnings, "");
  return policy != NULL ? GPOINTER_TO_UINT (policy) - 1 : usual;
}

static void
list_code (GQuark   code,
           gpointer policy,
           gpointer codes)
{
  g_ptr_array_add (codes, (char *) g_quark_to_string (code));
}

GPtrArray *
umber_request_list_warning_codes (UmberRequest *self)
{
  GPtrArray *codes = g_ptr_array_new ();

  g_datalist_foreach (&self->warnings, list_code, codes);
  return codes;
}

/* A name, perhaps with parameters, and no line break that would start another directive. */
static gboolean
is_valid_define (const char *define)
{
  const char *end = define + strspn (define, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");

  return end > define && !g_ascii_isdigit (define[0]) && (*end == '=' || *end == '(') &&
         strpbrk (define, "\r\n") == NULL;
}

/**
 * umber_request_validate:
 * @self: a request
 * @error: return location for an error
 *
 * Checks the profile and the defines, as a compile does first. It reads no file.
 *
 * Returns: `FALSE` with [error@Umber.Error.INVALID_REQUEST] if something is wrong
 * Since: 1.0
 */
gboolean
umber_request_validate (UmberRequest  *self,
                        GError       **error)
{
  UmberProfile profile = { 0 };

  g_return_val_if_fail (UMBER_IS_REQUEST (self), FALSE);
  g_return_val_if_fail (error == NULL || *error == NULL, FALSE);

  if (self->name == NULL)
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST, "the request has no source");
      return FALSE;
    }

  if (self->profile != NULL && !umber_profile_parse (self->profile, &profile, error))
    return FALSE;
  if (profile.stage != UMBER_STAGE_NONE && profile.stage != umber_request_get_stage (self))
    {
      g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                   "the profile '%s' is of another stage than the request's", self->profile);
      return FALSE;
    }

  for (guint i = 0; i < self->defines->len; i++)
    if (!is_valid_define (self->defines->pdata[i]))
      {
        g_autofree char *shown = g_strescape (self->defines->pdata[i], NULL);

        g_set_error (error, UMBER_ERROR, UMBER_ERROR_INVALID_REQUEST,
                     "cannot define '%s': it takes an identifier and a value of one line", shown);
        return FALSE;
      }

  return TRUE;
}
