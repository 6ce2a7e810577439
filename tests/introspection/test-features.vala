// The other kinds of feature, and the ways of failing, from Vala.

const string SATURATE = "float4 main(float4 c : COLOR) : SV_Target { return saturate(c); }";

string text_of (Bytes bytes) {
    return ((string) bytes.get_data ()).substring (0, bytes.length);
}

Umber.Result compile (string json, string text = SATURATE) throws Error {
    return new Umber.Pipeline.from_json (json).compile (new Umber.Request.for_text ("a.frag.hlsl", text));
}

// A source is the name of a function that returns 1.5.
class Named : Object, Umber.Frontend, Umber.Serializer {
    bool fill (Umber.Context context) throws Error {
        var module = context.get_module ();
        var function = new Umber.IrBuilder.at_end (module.get_root_region ())
            .build_typed ("function", module.get_type_cache ().lookup ("f16x2"), {});
        function.set_name (text_of (context.get_source ()));
        function.set_attribute (EXPORTED, true);
        new Umber.IrBuilder.at_end (function.get_regions ()[0]).build ("return", { Umber.literal (1.5) });
        return true;
    }

    public bool translate (Umber.Context context) throws Error {
        return fill (context);
    }

    public bool read (Umber.Context context) throws Error {
        return fill (context);
    }

    public bool write (Umber.Context context) throws Error {
        context.set_code (new Bytes (context.get_module ().find ("function")[0].get_name ().data));
        return true;
    }
}

class Returns : Object, Umber.Backend {
    const string[] LOWERINGS = { "inline", null };

    public unowned string[] get_lowerings () {
        return LOWERINGS;
    }

    public bool accepts_op_name (string op) {
        return op != "fsat";
    }

    public bool emit (Umber.Context context) throws Error {
        var value = context.get_module ().find ("return")[0].get_operand ("value");
        context.set_code (new Bytes (@"$(value.get_value_type ()) $((double) value.get_constant ())".data));
        return true;
    }
}

class Breaker : Object, Umber.Pass {
    public bool twice { get; set; }
    public bool thrice { get; set; }

    public bool set_up () throws Error {
        if (thrice)
            throw new IOError.INVALID_ARGUMENT ("twice is enough");
        return true;
    }

    public bool run (Umber.Context context) throws Error {
        var load = context.get_module ().find ("load")[0];
        var entry = context.get_module ().find ("entry_point")[0];
        entry.set_operands (entry.get_operands ());
        assert_null (entry.get_operands ()[1]);
        return load.remove () && (!twice || load.remove ());
    }
}

void test_kinds () throws Error {
    assert_cmpstr (text_of (compile ("""{"frontend": "named", "backend": "returns"}""", "f").get_code ()),
                   EQ, "f16x2 1.5");
    var refusal = (Umber.Diagnostic) compile ("""{"backend": "returns"}""").get_diagnostics ().get_item (0);
    assert_cmpstr (refusal.message, EQ, "the target 'returns' does not support the op 'fsat'");

    var module = Umber.Module.deserialize ("named", new Bytes ("g".data));
    assert_true (module.validate ());
    assert_cmpstr (text_of (module.serialize ("named")), EQ, "g");
}

void test_failing () {
    foreach (var twice in new bool[] { false, true }) {
        try {
            compile (@"{\"passes\": [{\"name\": \"break\", \"twice\": $twice}], \"backend\": \"text\"}");
            assert_not_reached ();
        } catch (Error error) {
            assert_true (twice ? error is Umber.Error.INVALID_HANDLE : error is Umber.Error.INVALID_IR);
        }
    }

    try {
        compile ("""{"passes": [{"name": "break", "thrice": true}], "backend": "text"}""");
        assert_not_reached ();
    } catch (Error error) {
        assert_cmpstr (error.message, EQ, "<pipeline>: $.passes[0].thrice: twice is enough");
    }
}

int main (string[] arguments) {
    Test.init (ref arguments);
    try {
        var registry = Umber.Registry.get_default ();
        registry.add_feature ("named", null, typeof (Named), THREAD_SAFE);
        registry.add_feature ("returns", null, typeof (Returns), NONE);
        registry.add_feature ("break", null, typeof (Breaker), NONE);
    } catch (Error failure) {
        error ("%s", failure.message);
    }

    Test.add_func ("/vala/kinds", () => {
        try {
            test_kinds ();
        } catch (Error failure) {
            error ("%s", failure.message);
        }
    });
    Test.add_func ("/vala/failing", test_failing);
    return Test.run ();
}
