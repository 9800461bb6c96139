package tokenize

import "strings"

// These tables shape tokens, so changing one needs a new NormalizerVersion.

const (
	knownLink  = "<link:known>"
	hostedLink = "<link:hosted>"
	namePrefix = 3
)

// brands has a line for each name that scammers borrow: the name, then its owner's domains.
const brands = `
absa absa.co.za
adobe adobe.com
airbnb airbnb.com abnb.me
airtel airtel.in airtel.com airtel.com.ng
alipay alipay.com
amazon amazon.com amazon.co.uk amazon.in amazon.ca amazon.de amazon.com.au amazon.co.jp amzn.to amzn.in amzn.eu a.co
amex americanexpress.com amex.co
anpost anpost.com anpost.ie
anz anz.com anz.com.au anz.co.nz
apple apple.com apple.co
att att.com
auspost auspost.com.au
axisbank axisbank.com
bankofamerica bankofamerica.com
barclays barclays.co.uk barclays.com
binance binance.com
bkash bkash.com
bmo bmo.com
bofa bofa.com
bsnl bsnl.co.in bsnl.in
canadapost canadapost.ca canadapost-postescanada.ca
capitalone capitalone.com
cashapp cash.app
chase chase.com
cibc cibc.com
citi citi.com
citibank citibank.com
coinbase coinbase.com
commbank commbank.com.au
correos correos.es
costco costco.com
dbs dbs.com dbs.com.sg
dhl dhl.com dhl.de dhl.co.uk
discover discover.com
doordash doordash.com
dpd dpd.com dpd.co.uk dpd.ie
dvla
ebay ebay.com ebay.co.uk
evri evri.com
ezpass e-zpassny.com
facebook facebook.com fb.com fb.me
fedex fedex.com
flipkart flipkart.com fkrt.it
google google.com g.co
gov
grameenphone grameenphone.com
gtbank gtbank.com
halifax halifax.co.uk halifax-online.co.uk
hdfc hdfcbank.com
hdfcbank
hermes myhermes.co.uk
hmrc
hsbc hsbc.com hsbc.co.uk hsbc.co.in
icici icicibank.com
icicibank
icloud icloud.com
instagram instagram.com
interac interac.ca
irs
jio jio.com
kakao kakao.com
kotak kotak.com
linkedin linkedin.com
linkt linkt.com.au
lloyds lloydsbank.com
lyft lyft.com
medicare
metamask metamask.io
microsoft microsoft.com aka.ms live.com office.com
monzo monzo.com
mtn mtn.com mtn.ng mtnonline.com
mygov mygov.in
nab nab.com.au
nagad nagad.com.bd
nationwide nationwide.co.uk
natwest natwest.com
naver naver.com
netflix netflix.com
nhs
ocbc ocbc.com
olacabs olacabs.com
optus optus.com.au
paypal paypal.com
paytm paytm.com paytm.in
phonepe phonepe.com
pnc pnc.com
postoffice postoffice.co.uk
rbc rbc.com rbcroyalbank.com
revolut revolut.com
royalmail royalmail.com
samsung samsung.com
santander santander.co.uk santander.com
sbi sbi.co.in onlinesbi.com onlinesbi.sbi sbicard.com
scotiabank scotiabank.com
singpost singpost.com
snapchat snapchat.com
spotify spotify.com
swiggy swiggy.com
taobao taobao.com
telstra telstra.com telstra.com.au
tiktok tiktok.com
tmobile t-mobile.com
truist truist.com
tsb tsb.co.uk
twitter twitter.com x.com
uber uber.com
ups ups.com
usaa usaa.com
usbank usbank.com
usps usps.com
venmo venmo.com
verizon verizon.com vzw.com
vodafone vodafone.com vodafone.co.uk vodafone.in myvi.in
walmart walmart.com
wellsfargo wellsfargo.com
westpac westpac.com.au
whatsapp whatsapp.com
xfinity xfinity.com
yahoo yahoo.com
yono
youtube youtube.com youtu.be
zelle zellepay.com zelle.com
zomato zomato.com
`

const shorteners = `adf.ly bit.do bit.ly bitly.com bitly.ws bl.ink buff.ly clck.ru cutt.ly cutt.us dwz.cn goo.gl han.gl
	is.gd j.mp lnk.to lnkd.in me2.do ow.ly qrco.de rb.gy rebrand.ly s.id short.gy short.io shorte.st shorturl.at
	shrtco.de snip.ly surl.li t.cn t.co t.ly t2m.io tiny.cc tiny.one tinyurl.com u.to url.cn url.kr urlz.fr v.gd vo.la x.co`

const chatHosts = `api.whatsapp.com chat.whatsapp.com discord.gg line.me m.me open.kakao.com t.me telegram.me wa.link wa.me`

// openHosts let anyone publish a page, though the public suffix list does not say so.
const openHosts = `docs.google.com drive.google.com forms.gle forms.office.com linktr.ee script.google.com
	sites.google.com storage.googleapis.com weebly.com`

var (
	domainKinds = map[string]string{}
	// knownNames is indexed by a name's first letters.
	knownNames = map[string][]string{}

	// unmistakableTops are seldom the word after a full stop, so they make a link by themselves.
	unmistakableTops = setOf(`ae app au bd biz br buzz ca cc cf cfd club cn co com cyou de edu es eu fr ga gd gl gov gq
		icu ie in info io jp kr live ly ml mobi net ng nl nz online org ph pk pw ru sbs sg shop site store tk top tv
		uk vip ws xyz za`)
	cheapCountryTops = setOf(`cc cf ga gq me ml pw su tk to ws`)

	lures = strings.Fields(`account alert auth bill cancel claim confirm deliver kyc login logon parcel payee
		refund resched restore reward secur signin support suspend unlock update valid verif`)
)

func init() {
	for line := range strings.Lines(strings.TrimSpace(brands)) {
		fields := strings.Fields(line)
		prefix := fields[0][:namePrefix]
		knownNames[prefix] = append(knownNames[prefix], fields[0])
		for _, domain := range fields[1:] {
			domainKinds[domain] = knownLink
		}
	}
	for kind, domains := range map[string]string{"<link:shortener>": shorteners, "<link:chat>": chatHosts, hostedLink: openHosts} {
		for domain := range strings.FieldsSeq(domains) {
			domainKinds[domain] = kind
		}
	}
}

func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
