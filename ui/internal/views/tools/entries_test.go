package tools

import (
	"encoding/json"
	"testing"

	"cic/session/schema"
)

// FuzzTemplate checks that a resource's template gives a form, and that filling that in gives a call or an error.
func FuzzTemplate(f *testing.F) {
	for _, template := range []string{"file:///{+path}{?a,b*,c:3}", "x://{", "{a}{a}{}", "{a:99999999999999999999}"} {
		f.Add(template, "é /")
	}
	f.Fuzz(func(t *testing.T, template, value string) {
		e := listed(resourceTemplate, []json.RawMessage{schema.Object([]schema.Member{{Key: "uriTemplate", Value: schema.String(template)}})})[0]
		var arguments []schema.Member
		for _, property := range schema.Parse(e.InputSchema).Properties {
			arguments = append(arguments, schema.Member{Key: property.Name, Value: schema.String(value)})
		}
		if call, err := e.call(schema.Object(arguments)); len(arguments) != len(variablesOf(e.address)) || err == nil && !json.Valid(call.Args) {
			t.Errorf("%q has the form %s, and the call %s", template, e.InputSchema, call.Args)
		}
	})
}
