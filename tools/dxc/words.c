/* Sorts the words of DXC's command line into flags with their values, and files. */

#include "flags.h"

/* A slash starts a flag too. "/Data/a.hlsl" is a path if there is a "/Data", and else a define. */
static gboolean
is_absolute_path (const char *word)
{
  g_autofree char *start = g_strndup (word, 1 + strcspn (word + 1, "/"));

  return g_file_test (start, G_FILE_TEST_EXISTS);
}

static guint
count_separate_values (const Use *use)
{
  switch (use->flag->form)
    {
    case FORM_ONE: return use->values[0][0] == '\0';
    case FORM_TWO: return 2;
    case FORM_FOUR: return 4;
    default: return 0;
    }
}

/* Takes the values of @use from the rest of its word, or from @words. */
static Status
read_values (Use         *use,
             const char  *rest,
             char      ***words)
{
  guint n_values;

  /* Build scripts pass "-T ps_6_0" as one word. */
  use->values[0] = rest + strspn (rest, " ");
  n_values = count_separate_values (use);
  use->separate = n_values > 0;

  for (guint i = 0; i < n_values; i++)
    if ((use->values[i] = *(*words)++) == NULL)
      return fail ("'%s' needs %s", use->word,
                   n_values == 1 ? "a value" : n_values == 2 ? "two values" : "four values");
  return STATUS_DONE;
}

Status
command_line_read (CommandLine  *line,
                   char        **words)
{
  gboolean follows_p = FALSE;

  line->uses = g_array_new (FALSE, FALSE, sizeof (Use));
  line->files = g_ptr_array_new ();

  while (*words != NULL)
    {
      Use use = { .word = *words++ };
      const char *name = use.word + (g_str_has_prefix (use.word, "--") ? 2 : 1);

      /* Scripts pass empty words for the flags that they leave out. */
      if (use.word[0] == '\0')
        continue;
      if (use.word[0] == '@')
        return fail ("a response file cannot name another, such as '%s'", use.word);

      if (use.word[0] == '-' || (use.word[0] == '/' && !is_absolute_path (use.word)))
        {
          gboolean has_folder = use.word[0] == '/' && strpbrk (name, "/.") != NULL;

          use.flag = dxc_find_flag (name);
          if (use.flag != NULL ? use.flag->action == ACTION_REFUSE : !has_folder)
            return dxc_refuse_flag (use.word, use.flag);
        }

      if (use.flag == NULL)
        g_ptr_array_add (line->files, (char *) use.word);
      else if (read_values (&use, name + strlen (use.flag->name), &words) == STATUS_DONE)
        g_array_append_val (line->uses, use);
      else
        return STATUS_BAD_INPUT;

      if (use.flag == NULL && follows_p)
        line->after_p = use.word;
      follows_p = use.flag != NULL && use.flag->action == ACTION_PREPROCESS;
    }

  return STATUS_DONE;
}

void
command_line_clear (CommandLine *line)
{
  g_clear_pointer (&line->uses, g_array_unref);
  g_clear_pointer (&line->files, g_ptr_array_unref);
}

const char *
command_line_find (const CommandLine *line,
                   Action             action)
{
  for (guint i = line->uses->len; i-- > 0;)
    if (g_array_index (line->uses, Use, i).flag->action == action)
      return g_array_index (line->uses, Use, i).values[0];
  return NULL;
}
