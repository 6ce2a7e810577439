/* Wave ops, barriers and clocks. flow.c keeps %members right. */

#include "emitter.h"

gboolean
needs_members (UmberModule *module,
               UmberValue   value)
{
  UmberOp op = umber_value_get_op (module, value);

  if (op == UMBER_OP_BARRIER)
    return umber_value_get_immediate (module, value, 0) == UMBER_SCOPE_SUBGROUP;
  return op >= UMBER_OP_WAVE_ELECT && op <= UMBER_OP_QUAD_SWAP && op != UMBER_OP_WAVE_COUNT_BITS;
}

/* The last warp may be short. */
void
emit_first_members (Emitter *e)
{
  guint rest = count_invocations (e) % WAVE_SIZE;
  Operand is_in_last;

  g_string_append (e->declarations, "  .reg .b32 %members, %goal;\n");
  if (rest == 0)
    {
      emit (e, "mov.b32 %%members, 0xffffffff");
      return;
    }

  is_in_last = new_register (e, UMBER_BOOL);
  emit (e, "setp.ge.u32 %s, %s, %u", is_in_last, emit_local_index (e), count_invocations (e) - rest);
  emit (e, "selp.b32 %%members, %#x, 0xffffffff, %s", (1u << rest) - 1, is_in_last);
}

/* How many of the lanes in @ballot the scan takes in. */
static Operand
count_lanes (Emitter   *e,
             Operand    ballot,
             UmberScan  scan)
{
  Operand count = new_register (e, UMBER_U32);

  if (scan != UMBER_SCAN_REDUCE)
    {
      emit (e, "mov.u32 %s, %%lanemask_%s", count, scan == UMBER_SCAN_INCLUSIVE ? "le" : "lt");
      emit (e, "and.b32 %s, %s, %s", count, count, ballot);
      ballot = count;
    }
  emit (e, "popc.b32 %s, %s", count, ballot);
  return count;
}

static void
emit_shuffle (Emitter    *e,
              UmberValue  value,
              const char *mode,
              Operand     lane,
              const char *range)
{
  Operand source = operand_of (e, value, 0);

  emit (e, "shfl.sync.%s.b32 %s, %s, %s, %s, %%members", mode, define (e, value), source, lane,
        range);
}

/* Waiting orders memory among those who wait, so only a wider scope needs a fence. */
static void
emit_barrier (Emitter    *e,
              UmberValue  barrier)
{
  UmberScope execution = umber_value_get_immediate (e->module, barrier, 0);
  UmberScope memory = umber_value_get_immediate (e->module, barrier, 1);
  gboolean fences = memory > execution && umber_value_get_immediate (e->module, barrier, 2) != 0;
  const char *scope = memory == UMBER_SCOPE_DEVICE ? "gpu" : "cta";

  if (execution == UMBER_SCOPE_DEVICE)
    refuse (e, barrier, "a barrier that waits for the whole device");
  if (fences)
    emit (e, "fence.acq_rel.%s", scope);
  if (execution == UMBER_SCOPE_INVOCATION)
    return;

  emit (e, "%s", execution == UMBER_SCOPE_SUBGROUP ? "bar.warp.sync %members" : "barrier.sync 0");
  if (fences)
    emit (e, "fence.acq_rel.%s", scope);
}

gboolean
emit_wave_op (Emitter    *e,
              UmberValue  value)
{
  UmberOp op = umber_value_get_op (e->module, value);
  Operand *lanes = note_of (e, value)->lanes, first;

  switch (op)
    {
    case UMBER_OP_WAVE_ELECT:
      first = count_lanes (e, "%members", UMBER_SCAN_EXCLUSIVE);
      emit (e, "setp.eq.u32 %s, %s, 0", define (e, value), first);
      break;
    case UMBER_OP_WAVE_ANY:
    case UMBER_OP_WAVE_ALL:
      first = operand_of (e, value, 0);
      emit (e, "vote.sync.%s.pred %s, %s, %%members", op == UMBER_OP_WAVE_ANY ? "any" : "all",
            define (e, value), first);
      break;
    case UMBER_OP_WAVE_BALLOT:
      lanes[0] = new_register (e, UMBER_U32);
      lanes[1] = lanes[2] = lanes[3] = "0";
      emit (e, "vote.sync.ballot.b32 %s, %s, %%members", lanes[0], operand_of (e, value, 0));
      break;
    case UMBER_OP_WAVE_COUNT_BITS:
      lanes[0] =
        count_lanes (e, operand_of (e, value, 1), umber_value_get_immediate (e->module, value, 0));
      break;
    case UMBER_OP_WAVE_READ_FIRST:
      first = new_register (e, UMBER_U32);
      emit (e, "brev.b32 %s, %%members", first);
      emit (e, "bfind.shiftamt.u32 %s, %s", first, first);
      emit_shuffle (e, value, "idx", first, "31");
      break;
    case UMBER_OP_WAVE_READ:
      emit_shuffle (e, value, "idx", operand_of (e, value, 1), "31");
      break;
    case UMBER_OP_QUAD_READ: /* Bits 8 to 12 say which bits of the lane are the reader's own. */
      emit_shuffle (e, value, "idx", operand_of (e, value, 1), "0x1c1f");
      break;
    case UMBER_OP_QUAD_SWAP:
      first =
        umber_arena_printf (e->arena, "%u", umber_value_get_immediate (e->module, value, 1) + 1);
      emit_shuffle (e, value, "bfly", first, "31");
      break;
    case UMBER_OP_BARRIER:
      emit_barrier (e, value);
      break;
    case UMBER_OP_READ_CLOCK:
      first = umber_value_get_immediate (e->module, value, 0) == UMBER_SCOPE_DEVICE ? "%globaltimer"
                                                                                    : "%clock64";
      emit (e, "mov.u64 %s, %s", define (e, value), first);
      break;
    case UMBER_OP_DEBUG_BREAK: /* Without a debugger, brkpt would end the kernel. */
      break;
    default:
      return FALSE;
    }
  return TRUE;
}
