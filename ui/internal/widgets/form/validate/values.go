package validate

import (
	"encoding/json"
	"maps"
	"math/big"
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// checkKind checks type, const and enum. After a failure here, the other keywords would only add noise.
func (v *verdict) checkKind(s object, value any) bool {
	types := names(s["type"])
	isInteger := number(value) != nil && number(value).IsInt()
	asInteger := isInteger && slices.Contains(types, "integer")
	fits := len(types) == 0 || slices.Contains(types, typeOf(value)) || asInteger
	constant, isConstant := s["const"]
	choices, isEnum := s["enum"].(list)
	switch {
	case !fits:
		v.fail("got %s, want %s", typeOf(value), strings.Join(types, " or "))
		v.violations[len(v.violations)-1].wrongType = true
	case isConstant && !equal(constant, value):
		v.fail("value must be %s", written(constant))
		v.violations[len(v.violations)-1].wrongValue = true
	case isEnum && !slices.ContainsFunc(choices, func(choice any) bool { return equal(choice, value) }):
		v.fail("value must be one of %s", written(choices...))
		v.violations[len(v.violations)-1].wrongValue = len(choices) == 1
	default:
		return true
	}
	return false
}

// names reads a keyword that holds a string, or a list of them.
func names(keyword any) (all []string) {
	for _, item := range append(list{keyword}, as[list](keyword)...) {
		if name, is := item.(string); is {
			all = append(all, name)
		}
	}
	return all
}

func written[T any](values ...T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		text, _ := json.Marshal(value) // it was decoded from JSON
		texts[i] = string(text)
	}
	return strings.Join(texts, ", ")
}

func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case json.Number:
		return "number"
	case list:
		return "array"
	case object:
		return "object"
	}
	return "null"
}

// number is exact, so that 0.3 is a multiple of 0.1. It is nil for what is no number, or too large to be a float.
func number(value any) *big.Rat {
	text, _ := value.(json.Number)
	if _, err := text.Float64(); err != nil {
		return nil
	}
	exact, _ := new(big.Rat).SetString(text.String())
	return exact
}

func equal(a, b any) bool {
	if x, y := number(a), number(b); x != nil && y != nil {
		return x.Cmp(y) == 0
	}
	switch typed := a.(type) {
	case list:
		return typeOf(b) == "array" && slices.EqualFunc(typed, as[list](b), equal)
	case object:
		return typeOf(b) == "object" && maps.EqualFunc(typed, as[object](b), equal)
	}
	return a == b
}

func (v *verdict) checkNumber(s object, text json.Number) {
	n := number(text)
	if n == nil {
		return
	}
	for _, bound := range []struct {
		keyword, exclusive string
		beyond             int
	}{{"minimum", "exclusiveMinimum", -1}, {"maximum", "exclusiveMaximum", 1}} {
		limit, strict := s[bound.keyword], s[bound.exclusive]
		if strict == true { // draft 4
			limit, strict = nil, limit
		}
		if number(limit) != nil && n.Cmp(number(limit)) == bound.beyond {
			v.fail("%s: got %s, want %s", bound.keyword, text, limit)
		}
		if number(strict) != nil && n.Cmp(number(strict)) != -bound.beyond {
			v.fail("%s: got %s, want %s", bound.exclusive, text, strict)
		}
	}
	if step := number(s["multipleOf"]); step != nil && step.Sign() > 0 && !n.Quo(n, step).IsInt() {
		v.fail("multipleOf: got %s, want %s", text, s["multipleOf"])
	}
}

// checkCount checks a pair of keywords such as minItems and maxItems.
func (v *verdict) checkCount(s object, of string, count int) {
	n := big.NewRat(int64(count), 1)
	if least := number(s["min"+of]); least != nil && n.Cmp(least) < 0 {
		v.fail("min%s: got %d, want %s", of, count, s["min"+of])
	}
	if most := number(s["max"+of]); most != nil && n.Cmp(most) > 0 {
		v.fail("max%s: got %d, want %s", of, count, s["max"+of])
	}
}

func (v *verdict) checkString(s object, text string, formats bool) {
	v.checkCount(s, "Length", utf8.RuneCountInString(text))
	if matched, err := regexp.MatchString(as[string](s["pattern"]), text); err == nil && !matched {
		v.fail("does not match pattern %s", s["pattern"])
	}
	if format := as[string](s["format"]); formats && !hasFormat(text, format) {
		v.fail("is not a valid %s", format)
	}
}

func hasFormat(text, format string) bool {
	switch format {
	case "date-time", "date", "time":
		layout := map[string]string{"date-time": time.RFC3339, "date": time.DateOnly, "time": "15:04:05Z07:00"}[format]
		_, err := time.Parse(layout, strings.ToUpper(text))
		return err == nil
	case "email":
		address, err := mail.ParseAddress(text)
		return err == nil && address.Name == ""
	case "uri", "iri":
		parsed, err := url.Parse(text)
		return err == nil && parsed.IsAbs()
	case "ipv4", "ipv6":
		address, err := netip.ParseAddr(text)
		return err == nil && address.Is4() == (format == "ipv4")
	case "uuid":
		return regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`).MatchString(text)
	}
	return true
}

// checkMember judges one item of a list, or one property of an object.
func (c *checker) checkMember(v *verdict, schema, value any, key string) {
	if schema != nil {
		v.violations = append(v.violations, c.check(schema, value, append(slices.Clip(v.path), key)).violations...)
		v.covered = append(v.covered, key)
	}
}

func (c *checker) checkList(v *verdict, s object, items list) {
	v.checkCount(s, "Items", len(items))
	first, rest := as[list](s["prefixItems"]), s["items"]
	if tuple, is := rest.(list); is { // before 2020-12
		first, rest = tuple, s["additionalItems"]
	}
	contained := 0
	for i, item := range items {
		key, schema := strconv.Itoa(i), rest
		if i < len(first) {
			schema = first[i]
		}
		c.checkMember(v, schema, item, key)
		if s["contains"] != nil && c.passes(s["contains"], item, append(slices.Clip(v.path), key)) {
			contained++
			v.covered = append(v.covered, key)
		}
		if s["unevaluatedItems"] != nil && !slices.Contains(v.covered, key) {
			c.checkMember(v, s["unevaluatedItems"], item, key)
		}
		if s["uniqueItems"] == true && slices.ContainsFunc(items[:i], func(other any) bool { return equal(item, other) }) {
			v.fail("uniqueItems: %s is there twice", written(item))
		}
	}
	if s["contains"] == nil {
		return
	}
	v.checkCount(s, "Contains", contained)
	if contained == 0 && s["minContains"] == nil {
		v.fail("contains: no item matches")
	}
}

func (c *checker) checkObject(v *verdict, s, members object) {
	v.checkCount(s, "Properties", len(members))
	v.require(s["required"], members)
	keys := slices.Sorted(maps.Keys(members))
	for _, key := range keys {
		for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
			v.require(as[object](s[keyword])[key], members)
			v.add(c.check(as[object](s[keyword])[key], members, v.path))
		}
	}
	for _, key := range keys {
		if !c.passes(s["propertyNames"], key, append(slices.Clip(v.path), key, "")) {
			v.fail("the name %s is not allowed", written(key))
		}
		declared := as[object](s["properties"])[key]
		c.checkMember(v, declared, members[key], key)
		known := declared != nil
		patterns := as[object](s["patternProperties"])
		for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
			matched, err := regexp.MatchString(pattern, key)
			known = known || matched || err != nil
			if matched {
				c.checkMember(v, patterns[pattern], members[key], key)
			}
		}
		if !known {
			c.checkUndeclared(v, s["additionalProperties"], members[key], key)
		}
		if s["unevaluatedProperties"] != nil && !slices.Contains(v.covered, key) {
			c.checkUndeclared(v, s["unevaluatedProperties"], members[key], key)
		}
	}
}

func (c *checker) checkUndeclared(v *verdict, schema, value any, key string) {
	if schema == false {
		v.fail("the property %s is not allowed", written(key))
	} else {
		c.checkMember(v, schema, value, key)
	}
}

func (v *verdict) require(required any, members object) {
	missing := slices.DeleteFunc(names(as[list](required)), func(key string) bool {
		_, present := members[key]
		return present
	})
	if len(missing) > 0 {
		v.fail("lacks %s", written(missing...))
		v.violations[len(v.violations)-1].Missing = missing
	}
}
