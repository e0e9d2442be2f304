package guard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"cic/session"
)

func readAsAgent(t *testing.T, page string) string {
	t.Helper()
	t.Setenv("TEST_CVC", "217")
	t.Setenv("TEST_SECRET", "c0rrect h@rse")
	sites := []string{"shop.example"}
	policy := Policy{Secrets: map[string]Secret{"CVC": {Env: "TEST_CVC", Sites: sites}, "PW": {Env: "TEST_SECRET", Sites: sites}}}
	result, err := guarded(t, &echoing{page: page}, policy, "agent").Call(t.Context(), session.Call{Tool: "read_page"})
	if err != nil {
		t.Fatal(err)
	}
	return result.Text()
}

func TestOrdinaryTextIsNotMasked(t *testing.T) {
	lines := []string{
		"59.456789012345671, .4111111111111111 and 4111111111111111.25", "41111111-1111-1111-8111-111111111111",
		"const token = getAccessToken();", "password: form.elements.password,", "api_key = settings.OPENAI_API_KEY", "secret=load_from_vault(path)",
		"token: CancellationToken", "sk-learn-compatible-estimators", "process.env.npm_package_version_major", "Bearer authentication/authorization",
		"2021 2022 2023 2024", "ISBN 978-3-16-148410-0, +44 20 7946 0958, EAN 5901234123457", "0000-0002-1825-0097",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 2000 {
		hash, moment := sha256.Sum256(fmt.Append(nil, n)), time.Unix(1_500_000_000+random.Int64N(400_000_000), random.Int64N(1e9)).UTC()
		lines = append(lines,
			fmt.Sprint(math.Sqrt(float64(n)), -random.Float64(), random.ExpFloat64()*1e-9),
			fmt.Sprintf("[ref_%d] %x %x-%x-%x-%x-%x", n, hash, hash[:4], hash[4:6], hash[6:8], hash[8:10], hash[10:16]),
			fmt.Sprint(moment.Format(time.RFC3339Nano+" 20060102150405 "), moment.UnixMilli(), moment.UnixMicro(), moment.UnixNano()))
	}
	for i, got := range strings.Split(readAsAgent(t, strings.Join(lines, "\n")), "\n") {
		if got != lines[i] {
			t.Errorf("%q became %q", lines[i], got)
		}
	}
}

func TestMaskedJSONIsStillJSON(t *testing.T) {
	got := readAsAgent(t, `{"card":4111111111111111,"all":[5555555555554444],"token":123456789012345,"cvc":217,"password":"correcthorsebattery"}`)
	if want := `{"card":"[masked]","all":["[masked]"],"token":"[masked]","cvc":"{{secret:CVC}}","password":"[masked]"}`; got != want || !json.Valid([]byte(got)) {
		t.Errorf("got %s", got)
	}
}
