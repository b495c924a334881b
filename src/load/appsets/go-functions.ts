const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const KEYWORDS = words('block break continue define else end if range template with');

/** The functions of Go and Sprig that work alike in the controller and in Helm. No other function reaches Helm. */
export const SHARED_NAMES = words(`
  true false nil and call eq ge gt html index js le len lt ne not or print printf println urlquery

  abbrev abbrevboth add add1 add1f addf adler32sum all any append atoi b32dec b32enc b64dec b64enc base biggest
  buildCustomCert camelcase cat ceil chunk clean coalesce compact concat contains date dateInZone dateModify
  date_in_zone date_modify decryptAES deepCopy deepEqual default derivePassword dict dig dir div divf duration
  durationRound empty ext fail first float64 floor get has hasKey hasPrefix hasSuffix hello htmlDate htmlDateInZone
  indent initial initials int int64 isAbs join kebabcase keys kindIs kindOf last list lower max maxf merge
  mergeOverwrite min minf mod mul mulf mustAppend mustChunk mustCompact mustDateModify mustDeepCopy mustFirst
  mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite mustPrepend mustPush mustRegexFind
  mustRegexFindAll mustRegexMatch mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit mustRest mustReverse
  mustSlice mustToDate mustToJson mustToPrettyJson mustToRawJson mustUniq mustWithout must_date_modify nindent nospace
  omit osBase osClean osDir osExt osIsAbs pick pluck plural prepend push quote regexFind regexFindAll regexMatch
  regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat replace rest reverse round semver
  semverCompare seq set sha1sum sha256sum sha512sum slice snakecase sortAlpha split splitList splitn squote sub subf
  substr swapcase ternary title toDate toDecimal toJson toPrettyJson toRawJson toString toStrings toYaml trim trimAll
  trimPrefix trimSuffix trimall trunc tuple typeIs typeIsLike typeOf uniq unixEpoch unset until untilStep untitle upper
  urlJoin urlParse values without wrap wrapWith
`);

/** These functions return the current time or a random value. */
export const UNSTABLE_NAMES = words(`
  ago bcrypt encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert
  genSignedCertWithKey htpasswd now randAlpha randAlphaNum randAscii randBytes randInt randNumeric shuffle uuidv4
`);

/** The functions that are missing or different in Helm. A call becomes a list of its arguments, piped into these. */
export const STAND_INS: Readonly<Record<string, string>> = {
  normalize: 'include "normalize"',
  slugify: 'include "slugify"',
  fromYaml: 'include "yamlMap" | fromYaml',
  fromYamlArray: 'include "yamlList" | fromYamlArray',
  fromJson: 'include "jsonOrNull" | mustFromJson',
};

export const MISSING_KEY = 'map has no entry for key';

/**
 * The Helm templates that STAND_INS calls. `absent` makes up for Helm's lack of the `missingkey` option. Its arguments
 * are whether a missing key is an error, a value, and the keys to follow from that value.
 */
export const HELPERS = String.raw`
{{- define "text" }}
  {{- if or (ne (len .) 1) (not (kindIs "string" (first .))) }}
    {{- fail "normalize, slugify, fromYaml, fromYamlArray and fromJson each take one string" }}
  {{- end }}
  {{- first . }}
{{- end }}

{{- define "normalize" }}
  {{- regexReplaceAll "[^-a-z0-9.]" (include "text" . | lower) "-" | trunc 253 | trimAll "-." }}
{{- end }}

{{- define "slugify" }}
  {{- $options := concat (initial .) (slice (list 50 true) (min 2 (len (initial .)))) }}
  {{- $most := index $options 0 }}
  {{- $byWord := index $options 1 }}
  {{- if not (and (kindIs "int" $most) (kindIs "bool" $byWord)) }}
    {{- fail "slugify takes a whole number and a boolean before its string" }}
  {{- end }}
  {{- $slug := include "normalize" (list (last .)) }}
  {{- if not $byWord }}{{ $slug = trunc $most $slug }}{{ end }}
  {{- $slug = regexReplaceAll "[-.]+" $slug "-" | trimAll "-" }}
  {{- if and (gt $most 0) (gt (len $slug) $most) }}
    {{- $slug = trunc (add1 $most | int) $slug | regexFind "^.*-" | trimSuffix "-" | default (trunc $most $slug) }}
  {{- end }}
  {{- $slug }}
{{- end }}

{{- define "yamlMap" }}
  {{- $text := include "text" . }}
  {{- if and (hasKey (fromYaml $text) "Error") (not (contains "Error" $text)) }}
    {{- fail "fromYaml was given text that is no YAML map" }}
  {{- end }}
  {{- $text }}
{{- end }}

{{- define "yamlList" }}
  {{- $text := include "text" . }}
  {{- $complaint := fromYamlArray $text | first | toString | regexFind "^error (converting|unmarshaling) " }}
  {{- if and $complaint (not (contains $complaint $text)) }}
    {{- fail "fromYamlArray was given text that is no YAML list" }}
  {{- end }}
  {{- $text }}
{{- end }}

{{- define "jsonOrNull" }}
  {{- $text := include "text" . }}
  {{- hasKey (printf "{\"value\":%s}" $text | fromJson) "value" | ternary $text "null" }}
{{- end }}

{{- define "absent" }}
  {{- $isStrict := index . 0 }}
  {{- $at := index . 1 }}
  {{- range $step, $key := slice . 2 }}
    {{- $isThere := false }}
    {{- if typeIs "map[string]interface {}" $at }}
      {{- $isThere = hasKey $at $key }}
    {{- else if kindIs "map" $at }}
      {{- range $other, $_ := $at }}{{ $isThere = or $isThere (eq $other $key) }}{{ end }}
    {{- else if not (kindIs "invalid" $at) }}
      {{- break }}
    {{- else if or $step $isStrict }}
      {{- fail (printf "nil has no field %q" $key) }}
    {{- end }}
    {{- if $isThere }}
      {{- $at = index $at $key }}
    {{- else if $isStrict }}
      {{- fail (printf "${MISSING_KEY} %q" $key) }}
    {{- else }}
      {{- "absent" }}
      {{- break }}
    {{- end }}
  {{- end }}
{{- end }}
`;
