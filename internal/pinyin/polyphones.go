package pinyin

// polyphones are the characters with more than one everyday reading.
var polyphones = map[rune]string{
	'长': "chang2 zhang3", '長': "chang2 zhang3", '行': "xing2 hang2", '还': "hai2 huan2", '還': "hai2 huan2",
	'重': "chong2 zhong4", '调': "tiao2 diao4", '調': "tiao2 diao4", '转': "zhuan3 zhuan4", '轉': "zhuan3 zhuan4",
	'地': "di4 de", '得': "de2 de dei3", '的': "de di4", '了': "le liao3", '都': "dou1 du1", '着': "zhe zhao2 zhuo2",
	'朝': "chao2 zhao1", '降': "jiang4", '落': "luo4", '乐': "le4 yue4", '厦': "sha4 xia4", '藏': "zang4 cang2",
	'曾': "ceng2 zeng1", '单': "dan1 shan4", '区': "qu1", '解': "jie3 xie4", '校': "xiao4 jiao4", '堡': "bao3 pu4",
	'会': "hui4 kuai4", '为': "wei2 wei4", '处': "chu4 chu3", '间': "jian1 jian4", '相': "xiang1 xiang4",
	'量': "liang4 liang2", '分': "fen1 fen4", '少': "shao3 shao4", '只': "zhi3 zhi1", '发': "fa1 fa4",
	'圈': "quan1", '空': "kong1 kong4", '应': "ying4 ying1", '数': "shu4 shu3", '更': "geng4 geng1",
	'传': "chuan2 zhuan4", '角': "jiao3 jue2", '差': "cha4 cha1", '塞': "sai1 se4", '泊': "bo2 po1", '省': "sheng3",
	'弹': "dan4 tan2", '参': "can1 shen1", '率': "lv4 shuai4", '系': "xi4 ji4", '卡': "ka3 qia3", '曲': "qu1 qu3",
}
