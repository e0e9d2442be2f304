package session

import (
	"context"
	"encoding/json"
)

// CallJSON makes a call with args as its arguments, and decodes the JSON that is the text of its answer.
func CallJSON[Answer, Args any](ctx context.Context, host Caller, call Call, args Args) (answer Answer, err error) {
	call.Args, err = json.Marshal(args)
	if err != nil {
		return answer, err
	}
	result, err := host.Call(ctx, call)
	if err == nil {
		err = json.Unmarshal([]byte(result.Text()), &answer)
	}
	return answer, err
}
