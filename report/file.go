package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

// FileName is the verdict's name in the out dir.
const FileName = "verdict.json"

// Timestamp is a time that JSON gives in UTC, to the millisecond.
type Timestamp struct{ time.Time }

func now() Timestamp { return Timestamp{time.Now().UTC().Truncate(time.Millisecond)} }

// MarshalJSON always writes three decimals, as JavaScript's toISOString does.
func (t Timestamp) MarshalJSON() ([]byte, error) {
	return t.UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000Z"`), nil
}

// JSON returns the content of verdict.json: indented, and ending in a newline.
func (v *Verdict) JSON() []byte { return withChecksum(indented(v)) }

func indented[T Verdict | Briefing | []Forecast | sarifLog](v *T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		panic(err) // every field is of a type that always encodes
	}
	return DefuseJSON(out.Bytes())
}

// Read loads a verdict. One that is damaged, contradicts itself or has another
// schema is an error; a missing one is an error that is fs.ErrNotExist.
func Read(path string) (*Verdict, error) { return read(path, false) }

// ReadIntact is Read for a file that must be, byte for byte, as it was written.
func ReadIntact(path string) (*Verdict, error) { return read(path, true) }

func read(path string, intact bool) (*Verdict, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	v, err := parse(data, intact)
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable verdict: %w", path, err)
	}
	return v, nil
}

func parse(data []byte, intact bool) (*Verdict, error) {
	v := &Verdict{}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), v)
	if err == nil {
		err = v.check()
	}
	if err == nil && intact {
		err = verifyChecksum(data)
	}
	return v, err
}

// check judges the gates again, so that no one field can turn a verdict green.
func (v *Verdict) check() error {
	if v.SchemaVersion != SchemaVersion {
		return fmt.Errorf("its schemaVersion is %d, not %d", v.SchemaVersion, SchemaVersion)
	}
	if v.GeneratedAt.IsZero() || v.Gates == nil {
		return errors.New(`it lacks "generatedAt" or "gates"`)
	}
	if v.OK != (v.ExitCode == ExitOK) || v.OK != (v.Hint == nil) || v.OK && v.FailedGate != nil {
		return errors.New(`"ok" contradicts "exitCode", "hint" or "failedGate"`)
	}
	if v.Shard != nil {
		if err := v.Shard.Check(); err != nil {
			return err
		}
		if v.Problem == "" && (v.Shard.Fingerprint == "" || len(v.Shard.Plan) < len(v.Gates)) {
			return errors.New(`its "shard" lacks "fingerprint" or "plan"`)
		}
	}
	if v.Problem != "" {
		if v.ExitCode != ExitSetup && v.ExitCode != ExitInfrastructure {
			return errors.New(`"exitCode" contradicts "problem"`)
		}
		return nil
	}
	if exitCode, _ := judge(v.Gates); exitCode != v.ExitCode {
		return errors.New(`"exitCode" contradicts "gates"`)
	}
	return checkStatuses(v.Gates)
}
