package chinese

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/tokenize"
)

func tokens(t *testing.T, d tokenize.Dictionary, text string) string {
	tokenizer, err := tokenize.Lookup("chinese")
	require.NoError(t, err)
	tokenizer, err = d.Apply(tokenizer)
	require.NoError(t, err)
	var out tokenize.Tokens
	tokenizer.Tokenize(&out, text)
	return strings.Join(out.Strings(), " ")
}

func TestWords(t *testing.T) {
	assert.Equal(t, "您 账户 存在 异常 请 下载 app 输入 <number:6>", tokens(t, tokenize.Dictionary{}, "嗯，您的账户存在异常啊，请下载APP输入481516。"))
}

func TestTraditionalScriptGivesTheSameTokens(t *testing.T) {
	for traditional, simplified := range map[string]string{
		"這裡是銀行客服，請把錢轉帳到安全帳戶": "这里是银行客服，请把钱转账到安全账户",
		"妳下週以後為什麼還沒註冊":       "你下周以后为什么还没注册",
		"拿著乾淨的臺灣證件":          "拿着干净的台湾证件",
	} {
		assert.Equal(t, tokens(t, tokenize.Dictionary{}, simplified), tokens(t, tokenize.Dictionary{}, traditional))
	}
}

func TestAUsersDictionaryMayBeInEitherScript(t *testing.T) {
	d := tokenize.Dictionary{Words: []string{"安全帳戶"}, StopWords: []string{"請"}}
	assert.Equal(t, "打开 安全账户", tokens(t, d, "请打开安全账户"))

	tokenizer, err := tokenize.Lookup("chinese")
	require.NoError(t, err)
	_, err = tokenize.Dictionary{Words: []string{"安全，账户"}}.Apply(tokenizer)
	assert.ErrorContains(t, err, "not one word")
}
