/* DXC's flags, and a command line as the uses of them. */

#pragma once

#include "job.h"

typedef enum
{
  FORM_BARE,   /* -Zpr */
  FORM_ONE,    /* -Emain, or -E main */
  FORM_TWO,    /* -fvk-t-shift 10 0 */
  FORM_FOUR,
  FORM_JOINED, /* -fspv-target-env=vulkan1.2 */
} Form;

typedef enum
{
  ACTION_REFUSE,
  ACTION_IGNORE,

  /* Of these, the flag's setting names the option. */
  ACTION_SET,     /* to what follows the setting's "=", or else to the flag's value */
  ACTION_COLLECT, /* adds an item to a list: what follows the "=", and the values, with colons */

  ACTION_BIND_GLOBALS,
  ACTION_DEBUG,
  ACTION_DEFINE,
  ACTION_DENORMALS,
  ACTION_DO_NOT_OPTIMIZE,
  ACTION_ENTRY,
  ACTION_FLATTEN,
  ACTION_INCLUDE_DIR,
  ACTION_OPTIMIZE,
  ACTION_PROFILE,
  ACTION_REFLECT,
  ACTION_WARNING,

  /* These are looked for, and not applied in order. */
  ACTION_COLOUR,
  ACTION_ENCODING,
  ACTION_HEADER,
  ACTION_HEADER_VARIABLE,
  ACTION_HELP,
  ACTION_LISTING,
  ACTION_MESSAGE_FILE,
  ACTION_MESSAGE_FORMAT,
  ACTION_NO_WARNINGS,
  ACTION_OUTPUT,
  ACTION_PREPROCESS,
  ACTION_PREPROCESSED_FILE,
  ACTION_PRINT_RULE,
  ACTION_RULE_BESIDE_SOURCE,
  ACTION_RULE_FILE,
  ACTION_SHOW_INCLUDES,
  ACTION_SPIRV,
  ACTION_VERSION,
} Action;

/* It has no pointers, which would each be relocated at every start. */
typedef struct
{
  char name[38];
  guint8 form;
  guint8 action;
  char setting[40];
} Flag;

/* A flag as it was written. */
typedef struct
{
  const Flag *flag;
  const char *word;
  const char *values[5]; /* NULL ends them. A bare flag has one, which is empty */
  gboolean separate;     /* the values are words of their own */
} Use;

typedef struct
{
  GArray *uses;
  GPtrArray *files;       /* the words that are no flags */
  const char *after_p;    /* the one of those that follows -P */
} CommandLine;

/* flags.c */
/* The flag with the longest name that @name, a word without its dash, can be. */
const Flag *dxc_find_flag (const char *name);
Status dxc_refuse_flag (const char *word, const Flag *flag);
Status dxc_print_help (void);

/* words.c */
/* @line points into @words, and is to be cleared even after a failure. */
Status command_line_read (CommandLine *line, char **words);
void command_line_clear (CommandLine *line);
/* The value of the last flag with @action: "" if it takes none, or NULL if there is no such flag. */
const char *command_line_find (const CommandLine *line, Action action);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CommandLine, command_line_clear)

static inline gboolean
command_line_has (const CommandLine *line,
                  Action             action)
{
  return command_line_find (line, action) != NULL;
}

/* options.c */
/* Fills in the job's request, and builds its pipeline. */
Status dxc_configure (Job *job, const CommandLine *line);
